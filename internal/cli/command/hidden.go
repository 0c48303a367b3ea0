package command

import (
	"context"

	"dotclaude/internal/project"
	"dotclaude/internal/project/hidden"
	"dotclaude/store"
)

// checkWhole refuses a write where a sparse checkout leaves out records, and warns of it before a read.
func (e *Env) checkWhole(ctx context.Context, p *project.Project, access Access) error {
	if access == Read {
		reasons, err := hidden.LeftOut(ctx, p.Main)
		e.warnOf(reasons)
		return err
	}
	if access.addsFiles() && !p.InMain() {
		if err := hidden.CheckWhole(ctx, p.Here.Root); err != nil {
			return err
		}
	}
	return hidden.CheckWhole(ctx, p.Main)
}

// warnOfIgnored names the records in the checkouts that git ignores. A command has done its work by then, so a
// failure to look is a warning too.
func (e *Env) warnOfIgnored(ctx context.Context, roots ...string) {
	for _, root := range roots {
		reasons, err := hidden.Ignored(ctx, root)
		if err != nil {
			e.Warn("could not ask whether git ignores a record: " + err.Error())
		}
		e.warnOf(reasons)
	}
}

func (e *Env) warnOf(reasons []store.Refusal) {
	for _, reason := range reasons {
		e.Warn(reason.Message + "; run: " + reason.Fix)
	}
}
