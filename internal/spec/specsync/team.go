package specsync

import (
	"context"

	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/team"
	"dotclaude/store"
)

// WithTeam is Sync, after which a project with a team fetches the team's ref and puts its own claims there.
// The journals are taken in even if the remote cannot be reached. A dry run stays off the network.
func WithTeam(ctx context.Context, w *workspace.Workspace, dryRun bool) (Result, error) {
	result, err := Sync(ctx, w, dryRun)
	if dryRun || (err != nil && len(result.Refused) == 0) {
		return result, err
	}
	t, teamErr := team.Of(w.Project, w.Store)
	if teamErr == nil && t.Online() {
		var synced team.Synced
		synced, teamErr = t.Sync(ctx)
		if teamErr == nil {
			result.Team = &synced
		}
	}
	reasons, teamErr := refusal.Split(teamErr)
	if teamErr != nil {
		return result, teamErr
	}
	result.Refused = append(result.Refused, reasons...)
	return result, store.Refuse(result.Refused...)
}
