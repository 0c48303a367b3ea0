package doctor

import (
	"context"

	"dotclaude/internal/project"
	"dotclaude/internal/project/hidden"
)

// hiddenRecords looks for records that git keeps off the disk, or out of its commits.
func hiddenRecords(ctx context.Context, p *project.Project) []Finding {
	const check, well = "records", "git hides none"
	absent, err := hidden.LeftOut(ctx, p.Main)
	if err != nil || len(absent) > 0 {
		return report(check, well, absent, err)
	}
	ignored, err := hidden.Ignored(ctx, p.Main)
	if err != nil || len(ignored) == 0 {
		return report(check, well, nil, err)
	}
	// Some people keep .dotclaude/ to themselves on purpose, so this is advice.
	return []Finding{{Check: check, OK: true, Message: ignored[0].Message, Fix: ignored[0].Fix}}
}
