package provenance

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
)

// Replayer applies recorded edits to other versions of a file, as git does when it merges or rebases them.
// A version is a tree entry, as in a [git.Edit].
type Replayer struct {
	git git.Git
	// texts has contents by object id: those read from the clone, and those that a merge gave. nil stands for none.
	texts map[string]*string
	// merges has the result of each merge of three versions, or "" for a conflict.
	merges map[[3]string]string
}

// NewReplayer returns one that reads from the repository. It writes nothing there.
func NewReplayer(g git.Git) *Replayer {
	return &Replayer{git: g, texts: map[string]*string{}, merges: map[[3]string]string{}}
}

// ObjectOf returns the object id of a version.
func ObjectOf(version string) string {
	_, id, _ := strings.Cut(version, " ")
	return id
}

func modeOf(version string) string {
	mode, _, _ := strings.Cut(version, " ")
	return mode
}

// text returns the content of a regular text file, or nil for any other version and one that is not known.
func (r *Replayer) text(ctx context.Context, version string) (*string, error) {
	if !strings.HasPrefix(version, "100") {
		return nil, nil
	}
	id := ObjectOf(version)
	if text, read := r.texts[id]; read {
		return text, nil
	}
	content, found, err := r.git.FindBlob(ctx, id)
	r.texts[id] = nil
	if found && !strings.ContainsRune(content, 0) {
		r.texts[id] = &content
	}
	return r.texts[id], err
}

// merge returns ours with what theirs changed since base. It is "" if they conflict, or a text is not known.
func (r *Replayer) merge(ctx context.Context, ours, base, theirs string) (string, error) {
	versions := [3]string{ours, base, theirs}
	if merged, tried := r.merges[versions]; tried {
		return merged, nil
	}
	var texts []string
	for _, version := range versions {
		text, err := r.text(ctx, version)
		if err != nil || text == nil {
			return "", err
		}
		texts = append(texts, *text)
	}
	text, clean, err := git.MergeFiles(ctx, git.Sides{Ours: texts[0], Base: texts[1], Theirs: texts[2]})
	r.merges[versions] = ""
	if err != nil || !clean {
		return "", err
	}
	mode := modeOf(theirs)
	if mode == modeOf(base) {
		mode = modeOf(ours)
	}
	id := git.BlobID(text, ObjectOf(ours))
	r.texts[id] = &text
	r.merges[versions] = mode + " " + id
	return r.merges[versions], nil
}

// apply returns what the edit makes of a version, if it applies. guesses are versions that might be the result.
func (r *Replayer) apply(
	ctx context.Context, version string, edit git.Edit, guesses []string,
) (result string, applies bool, err error) {
	if version == edit.Before || version == edit.After {
		return edit.After, true, nil
	}
	// A rebase loses the text that the edit left. To take the rebase back from the right guess gives that text
	// again, and its object id shows that it is the one.
	for _, guess := range guesses {
		after, err := r.text(ctx, edit.After)
		if err != nil {
			return "", false, err
		}
		if after != nil {
			break
		}
		if _, err := r.merge(ctx, edit.Before, version, guess); err != nil {
			return "", false, err
		}
	}
	result, err = r.merge(ctx, version, edit.Before, edit.After)
	return result, result != "", err
}

// applyAll returns what the edits make of a version, in turn. It passes over those that do not apply.
func (r *Replayer) applyAll(ctx context.Context, version string, edits []git.Edit, guesses []string) (string, error) {
	for _, edit := range Join(edits) {
		result, applies, err := r.apply(ctx, version, edit, guesses)
		if err != nil {
			return "", err
		}
		if applies {
			version = result
		}
	}
	return version, nil
}

// Join makes one edit of those of a file that each began where another ended, since a squash loses what lay between.
func Join(edits []git.Edit) []git.Edit {
	var joined []git.Edit
	for _, edit := range edits {
		if i := slices.IndexFunc(joined, func(e git.Edit) bool { return e.After == edit.Before }); i >= 0 {
			joined[i].After = edit.After
		} else if i := slices.IndexFunc(joined, func(e git.Edit) bool { return e.Before == edit.After }); i >= 0 {
			joined[i].Before = edit.Before
		} else {
			joined = append(joined, edit)
		}
	}
	return joined
}

// leadsTo reports whether some of the edits, each beginning where the last ended, make one version of another.
func leadsTo(edits []git.Edit, from, to string) bool {
	reached := []string{from}
	for i := 0; i < len(reached); i++ {
		for _, edit := range edits {
			if edit.Before == reached[i] && !slices.Contains(reached, edit.After) {
				reached = append(reached, edit.After)
			}
		}
	}
	return slices.Contains(reached, to)
}

// Step is what one commit did to a file.
type Step struct {
	Commit string
	git.Edit
}

// StepsByPath sorts what the commits did by file.
func StepsByPath(patches []git.Patch) map[string][]Step {
	steps := map[string][]Step{}
	for _, patch := range patches {
		for _, edit := range patch.Edits {
			steps[edit.Path] = append(steps[edit.Path], Step{Commit: patch.ID, Edit: edit})
		}
	}
	return steps
}

// Carriers returns the commits that make one of the edits, alone or in a row with others. steps are oldest first.
func (r *Replayer) Carriers(ctx context.Context, steps []Step, edits []git.Edit) (map[string]bool, error) {
	carriers := map[string]bool{}
	for _, edit := range edits {
		row, err := r.rowOf(ctx, steps, edit)
		if err != nil {
			return nil, err
		}
		for _, step := range row {
			carriers[step.Commit] = true
		}
	}
	return carriers, nil
}

// rowOf returns the steps that together make the edit, if some do.
func (r *Replayer) rowOf(ctx context.Context, steps []Step, edit git.Edit) ([]Step, error) {
	// To compare ids costs nothing, and finds the work wherever it was not rewritten.
	for i, step := range steps {
		if step.Before != edit.Before {
			continue
		}
		if row := upTo(rowFrom(steps[i:]), edit.After); len(row) > 0 {
			return row, nil
		}
	}
	// Newest first, since a row that begins too early could still end right: git takes an edit of both sides once.
	for i, step := range slices.Backward(steps) {
		row := rowFrom(steps[i:])
		result, applies, err := r.apply(ctx, step.Before, edit, versionsAfter(row))
		if err != nil {
			return nil, err
		}
		if row = upTo(row, result); applies && result != step.Before && len(row) > 0 {
			return row, nil
		}
	}
	return nil, nil
}

// rowFrom returns the first step, and those that each begin where the last ended.
func rowFrom(steps []Step) []Step {
	row := []Step{steps[0]}
	for _, step := range steps[1:] {
		if step.Before == row[len(row)-1].After {
			row = append(row, step)
		}
	}
	return row
}

// upTo cuts a row after the first step that leaves the version. It is empty if none does.
func upTo(row []Step, version string) []Step {
	return row[:slices.IndexFunc(row, func(step Step) bool { return step.After == version })+1]
}

func versionsAfter(steps []Step) []string {
	return lists.Map(steps, func(step Step) string { return step.After })
}
