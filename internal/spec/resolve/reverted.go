package resolve

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// revertedMeanwhile names a change that one side moved on while the other took it out, with its journal and its folder.
// git deletes the files that the first side left alone, so keeping the journal would keep a change that has no text.
func revertedMeanwhile(
	ctx context.Context, repository git.Git, conflict git.Conflict, texts sides, all []git.Conflict,
) []store.Refusal {
	file := conflict.Path
	if path.Dir(file) != project.JournalDir || conflict.Base == "" || (conflict.Ours != "" && conflict.Theirs != "") {
		return nil
	}
	name := journal.NameOf(path.Base(file))
	events := journal.Parse(strings.NewReader(texts.ours+texts.theirs), file, name).Events
	id := store.History{ID: name, Events: events}.Name()
	if hasFolder(repository.Dir, id, all) {
		return nil
	}
	// Only the advice depends on this commit.
	commit, _ := repository.Run(ctx,
		"log", "-1", "--all", "--full-history", "--no-renames", "--diff-filter=D", "--format=%H", "--", file)
	fix := fmt.Sprintf("abort what git is doing. To keep %s, run `git revert %s` on the side that lacks it, and "+
		"merge again; to be rid of it, leave out its later commits, or revert them first",
		id, cmp.Or(git.Short(commit), "<the revert>"))
	return []store.Refusal{left(file, "one side reverted "+id+", and the other went on with it", fix)}
}

// hasFolder reports whether the merge has left the change a change.md that both sides agree on.
func hasFolder(root, id string, conflicts []git.Conflict) bool {
	folders := []string{id}
	for _, name := range history.Names(filepath.Join(root, project.ChangesDir, "archive")) {
		if ident.ArchivedID(name) == id {
			folders = append(folders, "archive/"+name)
		}
	}
	return slices.ContainsFunc(folders, func(folder string) bool {
		file := path.Join(project.ChangesDir, folder, "change.md")
		conflicted := slices.ContainsFunc(conflicts, func(c git.Conflict) bool { return c.Path == file })
		return !conflicted && textfile.Exists(filepath.Join(root, file))
	})
}
