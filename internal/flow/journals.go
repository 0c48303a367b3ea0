package flow

import (
	"context"
	"os"
	"slices"
	"strconv"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/store/db"
)

// UnknownJournals lists the main checkout's journals of changes that the store has not met.
func (f *Flow) UnknownJournals(ctx context.Context) ([]string, error) {
	names := history.Journals(f.Project.Main)
	known := map[string]bool{}
	err := f.Store.View(ctx, func(q *db.Queries) error {
		journals, err := q.ChangeJournals(ctx)
		for _, name := range journals {
			known[name] = true
		}
		return err
	})
	var unknown []string
	for _, name := range names {
		if !known[name] {
			unknown = append(unknown, project.JournalDir+"/"+name)
		}
	}
	slices.Sort(unknown)
	return unknown, err
}

// Comparing thousands of names would be a quarter of the time of `status`. So writers note the journal
// folder's modification time whenever the store knows all of it, and a read compares only once that differs.
// The note is a shortcut and no more: without it the answer is the same.

// journalsNoted returns the folder's time, and whether that is the noted one.
func (f *Flow) journalsNoted() (stamp string, noted bool) {
	info, err := os.Stat(f.Project.Path(project.JournalDir))
	if err != nil {
		return "", true
	}
	stamp = strconv.FormatInt(info.ModTime().UnixNano(), 10)
	note, _ := os.ReadFile(f.Project.JournalNote())
	return stamp, string(note) == stamp
}

func (f *Flow) hasUnknownJournals(ctx context.Context) (bool, error) {
	if _, noted := f.journalsNoted(); noted {
		return false, nil
	}
	unknown, err := f.UnknownJournals(ctx)
	return len(unknown) > 0, err
}

func (f *Flow) noteJournals(ctx context.Context) {
	if stamp, noted := f.journalsNoted(); !noted {
		if unknown, err := f.UnknownJournals(ctx); err == nil && len(unknown) == 0 {
			_ = os.WriteFile(f.Project.JournalNote(), []byte(stamp), 0o666)
		}
	}
}
