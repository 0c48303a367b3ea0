package journal

import (
	"context"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Loss is what commits took out of one journal, and what it does not have again.
type Loss struct {
	Events []store.Event
	// Commit is the last that took one of them out.
	Commit string
	// Reworded says that the journal has one of its earlier events in another wording.
	Reworded bool
}

// Losses returns, by its path, the loss of each of the journals that has one. base is as for [Tampered].
func Losses(ctx context.Context, repository git.Git, base string, files []string) (map[string]Loss, error) {
	const filesPerCommand = 500
	var removed []git.Line
	for some := range slices.Chunk(files, filesPerCommand) {
		lines, err := removedLines(ctx, repository, base, some...)
		if err != nil {
			return nil, err
		}
		removed = append(removed, lines...)
	}
	return lossesOf(repository.Dir, files, removed), nil
}

// Removals has the lines that the history of one commit took out of any journal, oldest first.
type Removals struct {
	Head  string
	Lines []git.Line
}

// MoveTo makes them those of another commit, and reads only the commits that one of the two histories lacks.
// It reports whether the new history has all of the old.
func (r *Removals) MoveTo(ctx context.Context, repository git.Git, head string) (grew bool, _ error) {
	old, err := repository.Recorded(ctx, r.Head)
	if err != nil {
		return false, err
	}
	span := head
	// has says of each commit behind the lines whether the new history has it.
	has := map[string]bool{}
	if old != "" {
		span = old + ".." + head
		grew, err = repository.IsAncestor(ctx, old, head)
		if err != nil {
			return false, err
		}
		has, err = r.commitsIn(ctx, repository, head, grew)
		if err != nil {
			return false, err
		}
	}
	added, err := removedIn(ctx, repository, span, []string{project.JournalDir})
	if err != nil {
		return false, err
	}
	isKept := func(line git.Line) bool { return has[line.Commit] }
	r.Head, r.Lines = head, append(lists.Filter(r.Lines, isKept), slices.DeleteFunc(added, isKept)...)
	return grew, nil
}

// commitsIn returns whether head's history has each commit behind the lines.
func (r *Removals) commitsIn(ctx context.Context, repository git.Git, head string, all bool) (map[string]bool, error) {
	has := map[string]bool{}
	for _, line := range r.Lines {
		has[line.Commit] = true
	}
	if all || len(has) == 0 {
		return has, nil
	}
	left, err := repository.Lines(ctx, "rev-list", head+".."+r.Head, "--")
	if err != nil {
		return nil, err
	}
	// A range lists too many commits where their dates are out of order.
	for _, commit := range lists.Filter(left, func(commit string) bool { return has[commit] }) {
		has[commit], err = repository.IsAncestor(ctx, commit, head)
		if err != nil {
			return nil, err
		}
	}
	return has, nil
}

// Losses is [Losses] without a base, in a checkout whose HEAD is theirs.
func (r *Removals) Losses(ctx context.Context, repository git.Git, files []string) (map[string]Loss, error) {
	if !slices.ContainsFunc(r.Lines, func(line git.Line) bool { return slices.Contains(files, line.File) }) {
		return map[string]Loss{}, nil
	}
	uncommitted, err := removedSince(ctx, repository, r.Head, []string{project.JournalDir})
	return lossesOf(repository.Dir, files, slices.Concat(r.Lines, uncommitted)), err
}

func lossesOf(root string, files []string, removed []git.Line) map[string]Loss {
	byFile := map[string][]git.Line{}
	for _, line := range removed {
		byFile[line.File] = append(byFile[line.File], line)
	}
	losses := map[string]Loss{}
	for _, file := range files {
		if len(byFile[file]) == 0 {
			continue
		}
		if loss := lossOf(byFile[file], readEventLines(root, file)); loss.Commit != "" {
			losses[file] = loss
		}
	}
	return losses
}

func lossOf(removed []git.Line, current eventLines) Loss {
	var loss Loss
	// lastRemoval has, for each event, the index of the line that took it out last.
	lastRemoval := map[string]int{}
	for i, line := range removed {
		event, ok := EventIn(line.Text)
		if !ok {
			continue
		}
		key := eventKey(event)
		_, met := lastRemoval[key]
		lastRemoval[key] = i
		if now, kept := current[key]; kept && !met && now.json != event.Line() {
			loss.Reworded = true
		} else if !kept && !met {
			loss.Events = append(loss.Events, event)
		}
	}
	last := -1
	for _, event := range loss.Events {
		if i := lastRemoval[eventKey(event)]; removed[i].Commit != "" {
			last = max(last, i)
		}
	}
	if last >= 0 {
		loss.Commit = removed[last].Commit
	}
	return loss
}
