package resolve

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Markers returns the first of git's conflict markers in a record, if it has any.
func Markers(root, file string) []textfile.Fault {
	var faults []textfile.Fault
	if path.Ext(file) == ".jsonl" {
		faults = journal.Open(root, file, journal.NameOf(path.Base(file))).Faults
	} else if text, err := textfile.Read(filepath.Join(root, file), specfile.MaxFileSize); err == nil {
		_, faults = cut(file, text)
	}
	if first, found := lists.Find(faults, textfile.Fault.IsConflict); found {
		return []textfile.Fault{first}
	}
	return nil
}

// strayMarkers names the files that were staged or committed with their markers. git no longer has their sides.
func strayMarkers(root string, named []store.Refusal) []store.Refusal {
	var reasons []store.Refusal
	for _, dir := range []string{project.JournalDir, project.ProofsDir, project.SpecsDir} {
		for _, name := range slices.Sorted(slices.Values(history.Names(filepath.Join(root, dir)))) {
			file := dir + "/" + name
			isNamed := slices.ContainsFunc(named, func(r store.Refusal) bool { return r.File == file })
			if isNamed || !project.IsShared(file) {
				continue
			}
			for _, fault := range Markers(root, file) {
				const cause = "a conflict marker, in a file that git takes for resolved"
				fix := "keep what both sides have and delete the markers, then run: " + stage(file)
				reasons = append(reasons, store.CodeBadFile.At(file, fault.Line, cause, fix))
			}
		}
	}
	return reasons
}

// numbersTakenTwice names the clashes in the living specs. git sees none between two files.
func numbersTakenTwice(ctx context.Context, root string) []store.Refusal {
	living := specfile.ReadLiving(root)
	first := map[int64]store.Requirement{}
	second := map[int64]store.Requirement{}
	for _, r := range living.Requirements {
		conflicted := slices.ContainsFunc(living.Conflicts, func(f textfile.Fault) bool { return f.File == r.File })
		if conflicted {
			continue
		}
		if _, taken := first[r.Number]; taken {
			second[r.Number] = r
		} else {
			first[r.Number] = r
		}
	}
	if len(second) == 0 {
		return nil
	}
	authors := toRenumber(root, landedJournals(ctx, root))
	var reasons []store.Refusal
	for _, number := range slices.Sorted(maps.Keys(second)) {
		r, other := second[number], first[number]
		cause := fmt.Sprintf("%s is taken twice, here and at %s:%d", r.ID(), other.File, other.Line)
		fix := "give one of them a free number, then run: " + stage(project.Dir)
		if author := authors[number]; author != "" {
			fix = cmdline.Sync + " && " + cmdline.Spec("renumber", author) + " && " + stage(project.Dir)
		}
		reasons = append(reasons, store.CodeDuplicateRequirement.At(r.File, r.Line, cause, fix))
	}
	return reasons
}

// toRenumber returns, for each number, the change that should give it up: one that has not landed, or else the last to
// be archived. Others may have quoted a number that has landed.
func toRenumber(root string, landed []string) map[int64]string {
	type author struct {
		id, at string
		landed bool
	}
	authors := map[int64]author{}
	for source := range history.Scan(root).Changes() {
		archive, found := lists.FindLast(source.Events, func(e store.Event) bool { return e.Is(store.MoveArchive) })
		if !found || archive.Spec == nil {
			continue
		}
		next := author{source.ID, archive.At, slices.Contains(landed, project.JournalDir+"/"+source.Journal)}
		for _, r := range lists.Filter(source.Requirements, func(r store.Requirement) bool { return r.Base == "" }) {
			other, known := authors[r.Number]
			if !known || (other.landed && !next.landed) || (other.landed == next.landed && next.at >= other.at) {
				authors[r.Number] = next
			}
		}
	}
	ids := map[int64]string{}
	for number, author := range authors {
		ids[number] = author.id
	}
	return ids
}

// landedJournals returns the paths of the journals on the remotes' main branches. Only advice depends on them.
func landedJournals(ctx context.Context, root string) []string {
	g := git.In(root)
	tips, _ := g.Lines(ctx, "for-each-ref", "--format=%(objectname)",
		"refs/remotes/*/HEAD", "refs/remotes/*/main", "refs/remotes/*/master")
	var journals []string
	for _, tip := range slices.Compact(tips) {
		paths, _ := g.Paths(ctx, "ls-tree", "-r", "-z", "--name-only", tip, "--", project.JournalDir)
		journals = append(journals, paths...)
	}
	return journals
}
