package board

import (
	"context"
	"path/filepath"
	"time"

	"dotclaude/internal/spec/workspace"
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
