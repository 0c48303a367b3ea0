// Package resolve mends git's conflicts in the living specs, the living proofs and the journals. git merges by line,
// so it stops whenever two branches add to the end of one file. This merges by requirement.
package resolve

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/project/hidden"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Result is what was mended, and what is left.
type Result struct {
	// Mended are the files that were merged and staged.
	Mended []string `json:"mended"`
	// Refused is what is left, each with its cure. The error of Run has the same reasons.
	Refused []store.Refusal `json:"refused,omitempty"`
	// Outside are the files outside .dotclaude/ that are still in conflict.
	Outside []string `json:"outside,omitempty"`
	// Operation is the git command that waits to be continued, such as "merge", if there is one.
	Operation string `json:"operation,omitempty"`
}

// Run mends the conflicts of the checkout that the command runs in. The workspace needs no store.
func Run(ctx context.Context, w *workspace.Workspace) (Result, error) {
	result := Result{Mended: []string{}}
	here := w.Project.Here
	err := w.WithBranch(ctx, func(lasting git.Git) error {
		all, err := git.In(here.Root).Conflicts(ctx, ".")
		if err != nil {
			return err
		}
		var conflicts []git.Conflict
		for _, conflict := range all {
			if project.IsCode(conflict.Path) {
				result.Outside = append(result.Outside, conflict.Path)
			} else {
				conflicts = append(conflicts, conflict)
			}
		}
		// The journals decide between wordings, and the specs between tests.
		turn := map[string]int{project.SpecsDir: 1, project.ProofsDir: 2}
		slices.SortStableFunc(conflicts, func(a, b git.Conflict) int {
			return turn[path.Dir(a.Path)] - turn[path.Dir(b.Path)]
		})
		referee := newReferee(func() lineage { return readLineage(here.Root) })
		var mended []string
		for _, conflict := range conflicts {
			reasons, err := referee.mend(ctx, git.In(here.Root), conflict, conflicts)
			if err != nil {
				return err
			}
			result.Refused = append(result.Refused, reasons...)
			if len(reasons) == 0 {
				mended = append(mended, conflict.Path)
			}
		}
		if len(mended) == 0 {
			return nil
		}
		untested, err := referee.dropRemovedTests(ctx, git.In(here.Root))
		if err != nil {
			return err
		}
		mended = append(mended, untested...)
		slices.Sort(mended)
		if err := lasting.StageFiles(ctx, mended); err != nil {
			return err
		}
		result.Mended = mended
		return nil
	})
	if err != nil {
		return result, err
	}
	unseen, err := hidden.LeftOut(ctx, here.Root)
	if err != nil {
		return result, err
	}
	stray := strayMarkers(here.Root, result.Refused)
	result.Refused = slices.Concat(result.Refused, stray, numbersTakenTwice(ctx, here.Root), unseen)
	result.Operation, err = here.Operation(ctx)
	if err != nil {
		return result, err
	}
	return result, store.Refuse(result.Refused...)
}

// mend writes one file as the merge of its sides, or leaves it as it is and says why.
func (r *referee) mend(
	ctx context.Context, repository git.Git, conflict git.Conflict, all []git.Conflict,
) ([]store.Refusal, error) {
	file := conflict.Path
	if strings.HasPrefix(file, project.ChangesDir+"/") {
		fix := "resolve it by hand, `git add` it, and run `" + cmdline.Sync + "`; if two changes have this name, " +
			"abort instead, and run: " + cmdline.Spec("rename", "<id>", "<new id>")
		return []store.Refusal{left(file, "both sides edited or moved this change", fix)}, nil
	}
	if !project.IsShared(file) || conflict.Irregular {
		return byHand(file, "this is no living spec, living proofs or journal"), nil
	}
	texts, model, err := readSides(ctx, repository, conflict)
	if fault, isFault := errors.AsType[*textfile.Fault](err); isFault {
		return unreadable(file, *fault), nil
	}
	if err != nil {
		return nil, err
	}
	if reasons := revertedMeanwhile(ctx, repository, conflict, texts, all); len(reasons) > 0 {
		return reasons, nil
	}
	merged, reasons, err := r.merge(ctx, file, texts)
	if err != nil || len(reasons) > 0 {
		return reasons, err
	}
	return replace(ctx, repository, file, texts, merged, model)
}

// readSides returns the texts of a conflict, and the bytes of the side whose encoding and line ends are to stay.
func readSides(ctx context.Context, repository git.Git, conflict git.Conflict) (texts sides, model []byte, err error) {
	stages := []struct {
		object string
		text   *string
	}{{conflict.Base, &texts.base}, {conflict.Theirs, &texts.theirs}, {conflict.Ours, &texts.ours}}
	for _, stage := range stages {
		if stage.object == "" {
			continue
		}
		content, err := repository.AsCheckedOut(ctx, stage.object, conflict.Path)
		if err != nil {
			return texts, nil, err
		}
		model = []byte(content)
		*stage.text, err = textfile.Decode(conflict.Path, model)
		if err != nil {
			return texts, nil, err
		}
	}
	return texts, model, nil
}

// replace gives the file the merged text, unless someone has begun to resolve it.
func replace(
	ctx context.Context, repository git.Git, file string, texts sides, merged string, model []byte,
) ([]store.Refusal, error) {
	const noLimit = 1 << 40
	path := filepath.Join(repository.Dir, file)
	now, err := textfile.Read(path, noLimit)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && textfile.AsFault(err) == nil {
		return nil, err
	}
	if now == merged && textfile.AsFault(err) == nil {
		return nil, nil // an earlier run was cut off before it staged the file
	}
	untouched, err := asGitLeftIt(ctx, repository, file, texts, now)
	switch {
	case err != nil:
		return nil, err
	case !untouched:
		const cause = "it was edited since git stopped, and is left as it is"
		return []store.Refusal{left(file, cause, finish(file, texts))}, nil
	case merged == "":
		return nil, os.Remove(path)
	}
	return nil, textfile.Replace(path, textfile.Rewrite(model, merged))
}

// finish is the cure for a file that someone has begun to resolve.
func finish(file string, texts sides) string {
	side := "--merge"
	if texts.ours == "" {
		side = "--theirs"
	} else if texts.theirs == "" {
		side = "--ours"
	}
	return "finish it and run `" + stage(file) + "`; or, to drop your edits, run: " +
		"git checkout " + side + " -- " + shell.Quote(file) + " && " + cmdline.Resolve
}
