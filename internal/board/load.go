package board

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"dotclaude/internal/flow"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/view/search"
)

// loader reads what the pages of one request show.
type loader struct {
	ctx context.Context
	f   *flow.Flow
	now time.Time
}

func newLoader(ctx context.Context, f *flow.Flow) loader {
	return loader{ctx: ctx, f: f, now: f.Project.Now()}
}

// renderer returns one for the same project and the same moment.
func (l loader) renderer() renderer {
	return renderer{project: filepath.Base(l.f.Project.Main), now: l.now}
}

func (l loader) livingSpecs() specfile.Living { return specfile.ReadLiving(l.f.Project.Main) }

func (l loader) livingSpec(capability string) (specfile.Spec, error) {
	spec := specfile.ReadSpec(l.f.Project.Main, capability)
	if !spec.Found && len(spec.Faults) == 0 {
		return specfile.Spec{}, notFoundError(fmt.Sprintf("no living spec is named %q", capability))
	}
	return spec, nil
}

func (l loader) requirement(id string) (flow.RequirementHistory, error) {
	number, ok := specfile.Number(id)
	if !ok {
		return flow.RequirementHistory{}, notFoundError(fmt.Sprintf("%q is no requirement's id", id))
	}
	return l.f.RequirementHistory(l.ctx, number)
}

func (l loader) search(query search.Query) (search.Result, error) {
	return search.Find(l.ctx, l.f, query)
}
