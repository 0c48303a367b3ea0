package view

import (
	"context"
	"fmt"
	"time"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
)

// Team is the claims on the team's remote, as of the last fetch.
type Team struct {
	// Remote is empty for a project without a team.
	Remote string `json:"remote"`
	// FetchedAt is nil if this clone has never fetched.
	FetchedAt *time.Time `json:"fetched_at"`
	Claims    []Claim    `json:"claims"`
	// Age says in words how old that is.
	Age string `json:"-"`
}

// Claim is a package that some clone is at work on, or has merged where this one lacks it.
type Claim struct {
	Change  string     `json:"change"`
	Package string     `json:"package"`
	State   team.State `json:"state"`
	By      string     `json:"by"`
	Machine string     `json:"machine"`
	// Since is by the holder's clock.
	Since time.Time `json:"since"`
	Paths []string  `json:"paths"`
	Note  string    `json:"note,omitempty"`
	Mine  bool      `json:"mine"`
	// Runner says that `dotclaude run` has it. That may have stopped renewing it, or have left it to a person.
	Runner bool `json:"runner"`
	Lapsed bool `json:"lapsed"`
	Stuck  bool `json:"stuck"`
	// Standing says in words who has it, and since when.
	Standing string `json:"-"`
}

// Ref returns the package's full name.
func (c Claim) Ref() string { return c.Change + "/" + c.Package }

// ReadTeam returns the team's claims. It does not use the network.
func ReadTeam(ctx context.Context, w *workspace.Workspace) (Team, error) {
	news, err := team.ReadNews(ctx, w.Project, w.Store)
	return teamOf(news, w.Project.Now()), err
}

// CheckedTeam is ReadTeam, and refuses a team whose remote this clone lacks.
func CheckedTeam(ctx context.Context, w *workspace.Workspace) (Team, error) {
	t, err := team.Of(w.Project, w.Store)
	if err != nil {
		return Team{}, err
	}
	if err := t.Check(ctx); err != nil {
		return Team{}, err
	}
	return ReadTeam(ctx, w)
}

func teamOf(news team.News, now time.Time) Team {
	t := Team{Remote: news.Remote, Claims: lists.Map(news.Claims, ClaimOf)}
	if news.FetchedAt.IsZero() {
		t.Age = fmt.Sprintf("%s was never asked for the team's claims; to do so, run: %s", news.Remote, cmdline.Sync)
		return t
	}
	t.FetchedAt = &news.FetchedAt
	t.Age = fmt.Sprintf("the team's claims were fetched from %s %s; to fetch them again, run: %s",
		news.Remote, phrase.Ago(now.Sub(news.FetchedAt)), cmdline.Sync)
	return t
}

// ClaimOf returns a claim as it is shown.
func ClaimOf(c team.Seen) Claim {
	claim := Claim{
		Change: c.Change, Package: c.Package, State: c.State, By: c.By, Machine: c.Machine, Since: c.Since,
		Paths: c.Paths, Note: c.Note, Mine: c.Mine, Runner: c.Runner, Lapsed: c.Lapsed, Stuck: c.Stuck,
		Standing: c.Standing(),
	}
	if c.Lapsed {
		claim.Standing += ", and has lapsed"
	}
	return claim
}

// Others returns the claims of other clones.
func (t Team) Others() []Claim { return lists.Filter(t.Claims, func(c Claim) bool { return !c.Mine }) }
