package setup

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonedit"
)

// Options are the user's choices about the snippet.
type Options struct {
	// KeepModels leaves availableModels alone, and Advisor turns on the advisor tool.
	KeepModels, Advisor bool
}

// Plan is what setup would do to one settings file. Making one writes nothing.
type Plan struct {
	Target  string   `json:"target"`
	Scope   Scope    `json:"scope"`
	Plugin  string   `json:"plugin"`
	Notices []string `json:"notices"`
	Changes []Change `json:"changes"`
	// Applied and Backup are set by Apply.
	Applied bool   `json:"applied"`
	Backup  string `json:"backup,omitempty"`

	places Places
	file   settings
	// content is what the file is to hold; nil deletes it.
	content       []byte
	before, after record
	// ignore and unignore are the lines to add to and take from info/exclude.
	ignore, unignore []ignore
}

func (p Places) newPlan(scope Scope) (*Plan, error) {
	file, err := p.read(scope)
	if err != nil {
		return nil, err
	}
	plan := &Plan{
		Target: file.path, Scope: scope, Plugin: p.Marketplace.Plugin(), Notices: []string{}, Changes: []Change{},
		places: p, file: file, content: file.saved,
	}
	plan.before, err = p.vault(scope).load()
	return plan, err
}

// Drift plans the merge of the snippet into a file, and nothing else.
func (p Places) Drift(scope Scope, options Options) (*Plan, error) {
	plan, err := p.newPlan(scope)
	if err != nil {
		return nil, err
	}
	edits := editor{doc: plan.file.Document}
	if err := edits.merge(plan.snippet(plan.file, options)); err != nil {
		return nil, err
	}
	plan.after = plan.before
	if len(edits.steps) == 0 {
		return plan, nil
	}
	plan.Changes, plan.content = edits.changes, plan.file.Bytes()
	switch {
	case plan.file.saved == nil:
		plan.after = record{Created: true, Ignores: plan.before.Ignores}
	case plan.file.Blank():
		plan.after = record{Blank: &plan.file.saved, Ignores: plan.before.Ignores}
	}
	plan.after.Steps = slices.Concat(plan.after.Steps, edits.steps)
	return plan, nil
}

// Merge plans the merge of the snippet, and the lines that have git ignore what the workflow leaves in the project.
func (p Places) Merge(ctx context.Context, scope Scope, options Options) (*Plan, error) {
	plan, err := p.Drift(scope, options)
	if err != nil {
		return nil, err
	}
	if plan.ignore, err = p.missingIgnores(ctx, scope); err != nil {
		return nil, err
	}
	for _, line := range plan.ignore {
		plan.Changes = append(plan.Changes, line.change())
	}
	plan.after.Ignores = slices.Concat(plan.after.Ignores, plan.ignore)
	return plan, nil
}

// Removal plans to undo every earlier merge. What the user has changed since stays.
func (p Places) Removal(scope Scope) (*Plan, error) {
	plan, err := p.newPlan(scope)
	if err != nil {
		return nil, err
	}
	edits := editor{doc: plan.file.Document}
	kept, err := edits.undo(plan.before.Steps)
	if err != nil {
		return nil, err
	}
	for _, path := range kept {
		plan.notice("%s stays, because it has changed since setup.", path)
	}
	if len(edits.changes) > 0 {
		plan.Changes, plan.content = edits.changes, plan.file.Bytes()
		if empty := jsonedit.Equal(plan.file.Raw(nil), "{}"); empty && plan.before.Created {
			plan.content = nil
		} else if empty && plan.before.Blank != nil {
			plan.content = *plan.before.Blank
		}
	}
	for _, line := range plan.before.Ignores {
		project := cmp.Or(line.Project, p.Project)
		if deleted := plan.content == nil && filepath.Join(project, line.Path) == plan.Target; line.inUse(project) && !deleted {
			plan.notice("Git still ignores %s, which is in use.", filepath.Join(project, line.Path))
			plan.after.Ignores = append(plan.after.Ignores, line)
			continue
		}
		plan.unignore = append(plan.unignore, line)
		plan.Changes = append(plan.Changes, Change{Path: ".git/info/exclude", Removed: []string{line.pattern()}, Reason: "setup added it in " + project})
	}
	return plan, nil
}

// Apply carries out the plan, after a backup. The file changes in one step, and the record
// on whichever side of that step lets --remove finish the work after a crash.
func (plan *Plan) Apply(now time.Time) error {
	if len(plan.Changes) == 0 {
		return nil
	}
	vault := plan.places.vault(plan.Scope)
	if len(plan.after.Steps) > 0 {
		if err := vault.save(plan.after); err != nil {
			return err
		}
	}
	if err := plan.writeFile(vault, now); err != nil {
		return errors.Join(err, vault.save(plan.before))
	}
	if err := plan.writeIgnores(); err != nil {
		return err
	}
	plan.Applied = true
	return vault.save(plan.after)
}

func (plan *Plan) writeFile(vault vault, now time.Time) (err error) {
	if bytes.Equal(plan.content, plan.file.saved) {
		return nil
	}
	if plan.file.saved != nil {
		if plan.Backup, err = vault.backUp(plan.file, now); err != nil {
			return err
		}
	}
	if plan.content != nil {
		return textfile.Replace(plan.Target, plan.content)
	}
	if err := os.Remove(plan.Target); err != nil {
		return err
	}
	_ = syscall.Rmdir(filepath.Dir(plan.Target)) // fails while the folder holds anything, or is a link
	return nil
}

func (plan *Plan) writeIgnores() error {
	for _, line := range slices.Concat(plan.ignore, plan.unignore) {
		checkout, err := git.Locate(cmp.Or(line.Project, plan.places.Project))
		switch {
		case err != nil:
			continue // the repository is gone, and its line with it
		case len(plan.ignore) > 0:
			err = checkout.Exclude(line.pattern())
		default:
			err = checkout.Unexclude(line.pattern())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ApplyCommand returns the command line that merges the snippet into a scope.
func ApplyCommand(scope Scope) string {
	return "dotclaude setup settings --scope " + string(scope) + " --apply"
}
