package access

import (
	"context"

	"dotclaude/internal/project"
	"dotclaude/internal/project/hidden"
	"dotclaude/store"
)

// checkWhole refuses a write where a sparse checkout leaves out records, and warns of it before a read.
func (c Caller) checkWhole(ctx context.Context, p *project.Project, level Level) error {
	if level == Read {
		reasons, err := hidden.LeftOut(ctx, p.Main)
		c.warnOf(reasons)
		return err
	}
	if level.addsFiles() && !p.InMain() {
		if err := hidden.CheckWhole(ctx, p.Here.Root); err != nil {
			return err
		}
	}
	return hidden.CheckWhole(ctx, p.Main)
}

// warnOfIgnored names the records in the checkouts that git ignores. A call has done its work by then, so a
// failure to look is a warning too.
func (c Caller) warnOfIgnored(ctx context.Context, roots ...string) {
	for _, root := range roots {
		reasons, err := hidden.Ignored(ctx, root)
		if err != nil {
			c.Options.Notify("could not ask whether git ignores a record: " + err.Error())
		}
		c.warnOf(reasons)
	}
}

func (c Caller) warnOf(reasons []store.Refusal) {
	for _, reason := range reasons {
		c.Options.Notify(reason.Message + "; run: " + reason.Fix)
	}
}
