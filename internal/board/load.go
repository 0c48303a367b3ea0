package board

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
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
	// sources gathers what the page is made from.
	sources *sources
}

func newLoader(ctx context.Context, ws *workspace.Workspace) loader {
	return loader{ctx: ctx, ws: ws, now: ws.Project.Now(), sources: &sources{}}
}

// renderer returns one for the same project and the same moment.
func (l loader) renderer() renderer {
	p := l.ws.Project
	return renderer{project: filepath.Base(p.Main), identity: identityOf(p), now: l.now, sources: l.sources}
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
	number, ok := specfile.Number(strings.ToUpper(id))
	if !ok {
		return view.RequirementHistory{}, notFoundError(fmt.Sprintf("%q is no requirement's id", id))
	}
	return view.ReadRequirementHistory(l.ctx, l.ws, number)
}

func (l loader) search(query search.Query) (search.Result, error) {
	return search.Find(l.ctx, l.ws, query)
}
