package setup

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// apply carries out the plan, after a backup. A merge is recorded before the file changes, and a removal after it,
// so that --remove can finish the work after a crash.
func (plan *Plan) apply(now time.Time) error {
	if len(plan.Changes) == 0 {
		return nil
	}
	records := plan.places.recordDir(plan.Scope)
	if len(plan.after.Edits) > 0 {
		if err := records.save(plan.after); err != nil {
			return err
		}
	}
	if err := plan.writeFile(records, now); err != nil {
		rollbackErr := records.save(plan.before)
		return errors.Join(err, rollbackErr)
	}
	if err := plan.writeIgnores(); err != nil {
		return err
	}
	plan.Applied = true
	return records.save(plan.after)
}

func (plan *Plan) writeFile(records recordDir, now time.Time) error {
	if bytes.Equal(plan.content, plan.file.saved) {
		return nil
	}
	if plan.file.saved != nil {
		backup, err := records.backUp(plan.file, now)
		if err != nil {
			return err
		}
		plan.Backup = backup
	}
	if plan.content != nil {
		return textfile.Replace(plan.Target, plan.content)
	}
	if err := os.Remove(plan.Target); err != nil {
		return err
	}
	_ = syscall.Rmdir(filepath.Dir(plan.Target)) // fails unless the folder is empty and no link
	return nil
}

// writeIgnores adds the plan's lines to info/exclude, or takes them out.
func (plan *Plan) writeIgnores() error {
	for _, line := range slices.Concat(plan.ignore, plan.unignore) {
		checkout, err := git.Locate(cmp.Or(line.Project, plan.places.Project))
		if err != nil {
			continue // the repository is gone, and its line with it
		}
		if slices.Contains(plan.ignore, line) {
			err = checkout.Exclude(line.pattern())
		} else {
			err = checkout.Unexclude(line.pattern())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
