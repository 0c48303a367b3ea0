package board

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/view"
	"dotclaude/internal/view/search"
)

// loader reads what the pages of one request show.
type loader struct {
	ctx context.Context
	ws  *workspace.Workspace
	now time.Time
}

func newLoader(ctx context.Context, ws *workspace.Workspace) loader {
	return loader{ctx: ctx, ws: ws, now: ws.Project.Now()}
}

// renderer returns one for the same project and the same moment.
func (l loader) renderer() renderer {
	return renderer{project: filepath.Base(l.ws.Project.Main), now: l.now}
}

func (l loader) livingSpecs() specfile.Living { return specfile.ReadLiving(l.ws.Project.Main) }

func (l loader) livingSpec(capability string) (specfile.Spec, error) {
	spec := specfile.ReadSpec(l.ws.Project.Main, capability)
	if !spec.Found && len(spec.Faults) == 0 {
		return specfile.Spec{}, notFoundError(fmt.Sprintf("no living spec is named %q", capability))
	}
	return spec, nil
}

func (l loader) requirement(id string) (view.RequirementHistory, error) {
	number, ok := specfile.Number(id)
	if !ok {
		return view.RequirementHistory{}, notFoundError(fmt.Sprintf("%q is no requirement's id", id))
	}
	return view.ReadRequirementHistory(l.ctx, l.ws, number)
}

func (l loader) search(query search.Query) (search.Result, error) {
	return search.Find(l.ctx, l.ws, query)
}
