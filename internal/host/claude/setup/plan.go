package setup

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"dotclaude/internal/text/jsonedit"
)

// Plan is what setup would do to one settings file. Making one writes nothing.
type Plan struct {
	Target  string   `json:"target"`
	Scope   Scope    `json:"scope"`
	Plugin  string   `json:"plugin"`
	Notices []string `json:"notices"`
	Changes []Change `json:"changes"`
	// Applied and Backup are set once the plan is carried out.
	Applied bool   `json:"applied"`
	Backup  string `json:"backup,omitempty"`

	places Places
	file   settings
	// content is what the file is to contain; nil deletes it.
	content []byte
	// before is setup's record as it is, and after as it is to be.
	before, after record
	// ignore and unignore are the lines to add to and take from info/exclude.
	ignore, unignore []ignore
}

// newPlan returns a plan that changes nothing yet.
func (p Places) newPlan(scope Scope) (*Plan, error) {
	file, err := p.read(scope)
	if err != nil {
		return nil, err
	}
	before, err := p.recordDir(scope).load()
	if err != nil {
		return nil, err
	}
	return &Plan{
		Target:  file.path,
		Scope:   scope,
		Plugin:  p.Marketplace.Plugin(),
		Notices: []string{},
		Changes: []Change{},
		places:  p,
		file:    file,
		content: file.saved,
		before:  before,
	}, nil
}

// planSnippet plans the merge of the snippet into a file, and nothing else.
func (p Places) planSnippet(scope Scope, options Options) (*Plan, error) {
	plan, err := p.newPlan(scope)
	if err != nil {
		return nil, err
	}
	editor := editor{doc: plan.file.Document}
	plan.after = plan.before
	plan.after.Edits, err = editor.retire(plan.before.Edits, options.isOutdated)
	if err != nil {
		return nil, err
	}
	for i := range editor.changes {
		editor.changes[i].Reason = "an earlier setup wrote it, and it is outdated"
	}
	if err := editor.merge(plan.snippet(plan.file, options)); err != nil {
		return nil, err
	}
	if len(editor.changes) == 0 {
		return plan, nil
	}
	plan.Changes = editor.changes
	plan.content = plan.file.Bytes()
	switch {
	case plan.file.saved == nil:
		plan.after = record{Created: true, Ignores: plan.before.Ignores}
	case plan.file.Blank():
		plan.after = record{Blank: &plan.file.saved, Ignores: plan.before.Ignores}
	}
	plan.after.Edits = slices.Concat(plan.after.Edits, editor.edits)
	return plan, nil
}

// planMerge plans the merge of the snippet, and the lines that have git ignore what the workflow leaves in the project.
func (p Places) planMerge(ctx context.Context, scope Scope, options Options) (*Plan, error) {
	plan, err := p.planSnippet(scope, options)
	if err != nil {
		return nil, err
	}
	plan.ignore, err = p.missingIgnores(ctx, scope)
	if err != nil {
		return nil, err
	}
	for _, line := range plan.ignore {
		plan.Changes = append(plan.Changes, line.change())
	}
	plan.after.Ignores = slices.Concat(plan.after.Ignores, plan.ignore)
	return plan, nil
}

// planRemoval plans to undo every earlier merge. What the user has changed since stays.
func (p Places) planRemoval(scope Scope) (*Plan, error) {
	plan, err := p.newPlan(scope)
	if err != nil {
		return nil, err
	}
	editor := editor{doc: plan.file.Document}
	kept, err := editor.undo(plan.before.Edits)
	if err != nil {
		return nil, err
	}
	for _, path := range kept {
		plan.notice("%s stays, because it has changed since setup.", path)
	}
	if len(editor.changes) > 0 {
		plan.Changes = editor.changes
		plan.content = plan.contentAfterUndo()
	}
	for _, line := range plan.before.Ignores {
		plan.unignoreIfUnused(line)
	}
	return plan, nil
}

// contentAfterUndo returns the file's new bytes. A file with no key left becomes missing or blank, if it was so before.
func (plan *Plan) contentAfterUndo() []byte {
	empty := jsonedit.Equal(plan.file.Raw(nil), emptyObject)
	switch {
	case empty && plan.before.Created:
		return nil
	case empty && plan.before.Blank != nil:
		return *plan.before.Blank
	}
	return plan.file.Bytes()
}

// unignoreIfUnused plans to take a line out of info/exclude, unless it will still hide something.
func (plan *Plan) unignoreIfUnused(line ignore) {
	project := cmp.Or(line.Project, plan.places.Project)
	path := filepath.Join(project, line.Path)
	willBeDeleted := plan.content == nil && path == plan.Target
	if line.inUse(project) && !willBeDeleted {
		plan.notice("Git still ignores %s, which is in use.", path)
		plan.after.Ignores = append(plan.after.Ignores, line)
		return
	}
	plan.unignore = append(plan.unignore, line)
	change := Change{Path: excludeFile, Removed: []string{line.pattern()}, Reason: "setup added it in " + project}
	plan.Changes = append(plan.Changes, change)
}
