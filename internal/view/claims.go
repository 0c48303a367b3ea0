package view

import (
	"context"
	"strings"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/team"
	"dotclaude/store"
)

// ReadTeamAround is ReadTeam with only the claims that concern a change or, if pkg is not empty, that package of it:
// those on it, and those that hold paths which it waits for.
func ReadTeamAround(ctx context.Context, w *workspace.Workspace, change store.Change, pkg string) (Team, error) {
	news, err := team.ReadNews(ctx, w.Project, w.Store)
	if err != nil || len(news.Claims) == 0 {
		return teamOf(news, w.Project.Now()), err
	}
	progress, err := w.Store.WorkProgress(ctx, change)
	if err != nil {
		return Team{}, err
	}
	isMeant := func(id string) bool { return pkg == "" || strings.EqualFold(id, pkg) }
	inTheWay := map[[2]string]bool{}
	for _, one := range progress.Packages {
		if !change.Open() || !one.Open() || !isMeant(one.ID) {
			continue
		}
		for _, obstacle := range news.Obstacles(one, progress.Events[one.ID]) {
			inTheWay[[2]string{obstacle.Claim.Origin, obstacle.Claim.Package}] = true
		}
	}
	news.Claims = lists.Filter(news.Claims, func(claim team.Seen) bool {
		isOnIt := claim.Origin == change.Origin && isMeant(claim.Package)
		return isOnIt || inTheWay[[2]string{claim.Origin, claim.Package}]
	})
	return teamOf(news, w.Project.Now()), nil
}
