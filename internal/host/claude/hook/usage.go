package hook

import (
	"context"

	"dotclaude/internal/agent/usage"
	"dotclaude/internal/project"
	"dotclaude/store"
)

// sampleUsage handles the mod's measurements, so that there are samples without a status line.
func sampleUsage(ctx context.Context, call *Call) (Answer, error) {
	sample := usage.FromMod(call.Now(), call.Get("usage"))
	if sample == nil {
		return Answer{}, nil
	}
	access := project.Access{Write: true, Wait: briefly}
	err := call.withStore(ctx, access, func(_ *project.Project, s *store.Store) error {
		return usage.Record(ctx, s, *sample)
	})
	return Answer{}, unlessNoStore(err)
}
