package team

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonline"
	"dotclaude/store"
)

// News is what a clone last read in the ref. It is kept in the store, so that reads need neither git nor the network.
type News struct {
	// Remote is empty for a project without a team.
	Remote string `json:"remote"`
	// FetchedAt is zero before the first fetch.
	FetchedAt time.Time `json:"fetched_at,omitzero"`
	// Claims lacks those that are free, and those that are done in this clone too.
	Claims []Seen `json:"claims"`

	shared project.Shared
}

// Seen is a claim, with what this clone makes of it.
type Seen struct {
	Claim
	Mine   bool `json:"mine"`
	Runner bool `json:"runner"`
	Lapsed bool `json:"lapsed"`
	// QuietSince is when this clone first saw the claim's last renewal, by its own clock.
	QuietSince time.Time `json:"quiet_since,omitzero"`
}

// ReadNews returns the clone's news. It has no claims if the project has no team, or has another remote than it had.
func ReadNews(ctx context.Context, p *project.Project, s *store.Store) (News, error) {
	config, _, _ := project.ReadConfig(p.Main) // the moves report what is wrong with the file
	t := Team{p: p, store: s, config: config}
	return t.readNews(ctx)
}

func (t *Team) readNews(ctx context.Context) (News, error) {
	if t.Remote() == "" {
		return News{}, nil
	}
	news, err := readSaved(ctx, t.store)
	if news.Remote != t.Remote() {
		news = News{Remote: t.Remote()}
	}
	news.shared = t.config.Shared
	return news, err
}

func readSaved(ctx context.Context, s *store.Store) (News, error) {
	var news News
	text, err := s.TeamNews(ctx)
	if err != nil || text == "" {
		return news, err
	}
	if err := json.Unmarshal([]byte(text), &news); err != nil {
		return news, fmt.Errorf("read the team's news in the store: %w", err)
	}
	return news, nil
}

// On returns the claim on a package.
func (n News) On(pkg store.Package) (Seen, bool) {
	return lists.Find(n.Claims, func(c Seen) bool { return c.isOn(pkg.Change.Origin, pkg.ID) })
}

// Others returns the claims of other clones.
func (n News) Others() []Seen { return lists.Filter(n.Claims, func(c Seen) bool { return !c.Mine }) }

// observe brings the news in line with the ledger, after a fetch or a push.
//
// A runner's claim has lapsed if its count of renewals is what this clone saw a lease ago. Only this clone's clock
// comes into that. The silence is counted from the end of one fetch to the start of the last, so never as too long.
func (s *session) observe(ctx context.Context) error {
	now := s.p.Now()
	news := News{Remote: s.Remote(), FetchedAt: now.UTC().Truncate(time.Second), shared: s.config.Shared}
	for _, claim := range s.ledger.Claims {
		seen := Seen{Claim: claim, Mine: claim.Clone == s.clone, Runner: claim.Lease > 0}
		if !seen.Mine && claim.State == Doing {
			// The clone may have moved, or its machine have another name.
			own, err := s.isRecordedHere(ctx, claim.Event)
			if err != nil {
				return err
			}
			seen.Mine = own
		}
		if seen.Runner && !seen.Mine && !claim.Stuck {
			seen.QuietSince = s.news.quietSince(claim, now)
			seen.Lapsed = s.asked.Sub(seen.QuietSince) >= time.Duration(claim.Lease)*time.Second
		}
		news.Claims = append(news.Claims, seen)
	}
	s.news = news
	return nil
}

// isRecordedHere asks the store once about each event.
func (s *session) isRecordedHere(ctx context.Context, event string) (bool, error) {
	if own, known := s.recordedHere[event]; known {
		return own, nil
	}
	own, err := s.store.RecordedHere(ctx, event)
	if err == nil {
		s.recordedHere[event] = own
	}
	return own, err
}

func (n News) quietSince(claim Claim, now time.Time) time.Time {
	known, found := lists.Find(n.Claims, func(c Seen) bool {
		return c.Event == claim.Event && c.Renewals == claim.Renewals
	})
	if !found || known.QuietSince.IsZero() || known.QuietSince.After(now) {
		return now
	}
	return known.QuietSince
}

// afterOutage starts the count of each lease anew. While the remote is away, nobody can renew.
func (n News) afterOutage() News {
	n.Claims = slices.Clone(n.Claims)
	for i := range n.Claims {
		n.Claims[i].QuietSince = time.Time{}
	}
	return n
}

// saveNews keeps what reads need of the news.
func (s *session) saveNews(ctx context.Context) error {
	news := s.news
	news.Claims = []Seen{}
	finished := finishedPackages{store: s.store, byOrigin: map[string][]store.Package{}}
	for _, claim := range s.news.Claims {
		known, err := finished.has(ctx, claim.Claim)
		if err != nil {
			return err
		}
		if claim.State != Free && !known {
			news.Claims = append(news.Claims, claim)
		}
	}
	return s.store.SaveTeamNews(ctx, jsonline.String(news))
}

// finishedPackages reads the packages of each change once.
type finishedPackages struct {
	store    *store.Store
	byOrigin map[string][]store.Package
}

// has reports whether a claim is done, and its package is finished in this clone too.
func (f finishedPackages) has(ctx context.Context, claim Claim) (bool, error) {
	if claim.State != Done {
		return false, nil
	}
	packages, read := f.byOrigin[claim.Origin]
	if !read {
		change, err := f.store.ChangeByOrigin(ctx, claim.Origin)
		if err == nil {
			packages, err = f.store.Packages(ctx, change)
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return false, err
		}
		f.byOrigin[claim.Origin] = packages
	}
	isIt := func(pkg store.Package) bool { return claim.isOn(claim.Origin, pkg.ID) && !pkg.Open() }
	return slices.ContainsFunc(packages, isIt), nil
}
