package board

import (
	"errors"
	"time"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// teamData is the claims of other clones, as of the last fetch.
type teamData struct {
	// remote is empty for a project without a team.
	remote string
	// fetchedAt is nil if this clone has never fetched.
	fetchedAt *time.Time
	// count counts the claims, and rows are the ones to list.
	count int
	rows  []claimRow
}

type claimRow struct {
	view.Claim
	// pkg is nil if this clone has no page for it.
	pkg *store.Package
}

// team cuts the list at shortListRows, unless all is set.
func (l loader) team(open []store.Change, all bool) (teamData, error) {
	team, err := view.ReadTeam(l.ctx, l.ws)
	if err != nil {
		return teamData{}, err
	}
	return l.claimsOfOthers(team, open, all)
}

// teamAround has the claims that concern a change or, if pkg is not empty, that package of it.
func (l loader) teamAround(change store.Change, pkg string) (teamData, error) {
	team, err := view.ReadTeamAround(l.ctx, l.ws, change, pkg)
	if err != nil {
		return teamData{}, err
	}
	return l.claimsOfOthers(team, []store.Change{change}, true)
}

// claimsOfOthers looks for each claim's package in the changes. Anyone who can push may have written its name.
func (l loader) claimsOfOthers(team view.Team, changes []store.Change, all bool) (teamData, error) {
	claims := team.Others()
	data := teamData{remote: team.Remote, fetchedAt: team.FetchedAt, count: len(claims)}
	if !all {
		claims = shortList(claims)
	}
	for _, claim := range claims {
		row := claimRow{Claim: claim}
		if change, found := lists.Find(changes, func(c store.Change) bool { return c.ID == claim.Change }); found {
			pkg, err := l.ws.Store.Package(l.ctx, change, claim.Package)
			switch {
			case err == nil:
				row.pkg = &pkg
			case !errors.Is(err, store.ErrNotFound):
				return teamData{}, err
			}
		}
		data.rows = append(data.rows, row)
	}
	return data, nil
}
