package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonline"
	"dotclaude/internal/text/natural"
	"dotclaude/store/db"
)

// Brief is what a package's front matter says. A gate's event carries it.
type Brief struct {
	Title     string   `json:"title,omitempty"`
	Wave      int64    `json:"wave"`
	Agent     string   `json:"agent"`
	Verify    string   `json:"verify,omitempty"`
	Deps      []string `json:"deps,omitempty"`
	Owns      []string `json:"owns,omitempty"`
	Satisfies []string `json:"satisfies,omitempty"`
	// Covers maps each requirement that it satisfies to the digest of the text it was planned for.
	// The gate sets it. The digest is "unknown" if a fork leaves in doubt which text the package was built for.
	Covers map[string]string `json:"covers,omitempty"`
	// Digest is that of the whole file.
	Digest string `json:"digest,omitempty"`
}

// Differences names the keys that moves rely on and that differ in the other brief.
func (b Brief) Differences(other Brief) []string {
	var keys []string
	compare := func(key string, old, next []string) {
		if !slices.Equal(slices.Sorted(slices.Values(old)), slices.Sorted(slices.Values(next))) {
			keys = append(keys, key)
		}
	}
	compare("deps", b.Deps, other.Deps)
	compare("owns", b.Owns, other.Owns)
	compare("satisfies", b.Satisfies, other.Satisfies)
	compare("verify", []string{b.Verify}, []string{other.Verify})
	return keys
}

// sameWork reports whether the other brief has the same keys that moves rely on, for the same wordings.
func (b Brief) sameWork(other Brief) bool {
	return len(b.Differences(other)) == 0 && maps.Equal(b.Covers, other.Covers)
}

// Claims reports whether the path is one that the brief owns, or lies below one. Only whole segments match.
// An accent matches in both of its Unicode forms.
func (b Brief) Claims(path string) bool {
	path = norm.NFC.String(path)
	return slices.ContainsFunc(b.Owns, func(owned string) bool {
		return strings.HasPrefix(path+"/", strings.TrimSuffix(norm.NFC.String(owned), "/")+"/")
	})
}

// Covering returns the brief with Covers set from the digests of the change's requirements, by id.
func (b Brief) Covering(digests map[string]string) Brief {
	b.Covers = map[string]string{}
	for _, id := range b.Satisfies {
		if digest, ok := digests[id]; ok {
			b.Covers[id] = digest
		}
	}
	return b
}

// Package is a package as it was when it was read.
type Package struct {
	// Key is its row in this store.
	Key    int64
	Change Change
	ID     string
	State  string
	// Proven is false if the history behind its state skipped a gate.
	Proven bool
	Seq    int64
	Brief
}

// Ref returns the package's full name, such as login/P1.
func (p Package) Ref() string { return p.Change.ID + "/" + p.ID }

// Open reports whether the package is neither done nor canceled.
func (p Package) Open() bool { return !p.In(StateDone, StateCanceled) }

// Delivers reports whether the package is done for the requirement in this very wording.
func (p Package) Delivers(r Requirement) bool { return p.In(StateDone) && p.Covers[r.ID()] == r.Digest }

func packageFrom(change Change, row db.Package) Package {
	return Package{
		Key: row.Key, Change: change, ID: row.ID, State: row.State, Proven: row.Proven != 0, Seq: row.Seq,
		Brief: Brief{
			Title: row.Title, Wave: row.Wave, Agent: row.Agent, Verify: row.Verify, Digest: row.Digest,
			Deps: decode[[]string](row.Deps), Owns: decode[[]string](row.Owns),
			Satisfies: decode[[]string](row.Satisfies), Covers: decode[map[string]string](row.Covers),
		},
	}
}

// Package returns one package of the change.
func (s *Store) Package(ctx context.Context, change Change, id string) (Package, error) {
	row, err := s.queries.PackageByID(ctx, db.PackageByIDParams{Change: change.Key, ID: id})
	return packageFrom(change, row), s.explain(notFound(err))
}

// Packages returns the change's packages by wave, then by id.
func (s *Store) Packages(ctx context.Context, change Change) ([]Package, error) {
	packages, err := packagesOf(ctx, s.queries, change)
	return packages, s.explain(err)
}

func packagesOf(ctx context.Context, q *db.Queries, change Change) ([]Package, error) {
	rows, err := q.PackagesOfChange(ctx, change.Key)
	packages := lists.Map(rows, func(row db.Package) Package { return packageFrom(change, row) })
	slices.SortFunc(packages, comparePackages)
	return packages, err
}

func comparePackages(a, b Package) int {
	return cmp.Or(cmp.Compare(a.Change.Key, b.Change.Key), cmp.Compare(a.Wave, b.Wave), natural.Compare(a.ID, b.ID))
}

// Holders returns the changes that a bare package id can mean: those that have it open, or else
// the unarchived ones that have it at all. Changes whose files are absent are left out.
func (s *Store) Holders(ctx context.Context, id string) ([]Change, error) {
	present := func(rows []db.Change) []Change { return lists.Filter(lists.Map(rows, changeFrom), s.options.Present) }
	rows, err := s.queries.PackageOpenHolders(ctx, id)
	if err != nil {
		return nil, s.explain(err)
	}
	if changes := present(rows); len(changes) > 0 {
		return changes, nil
	}
	rows, err = s.queries.PackageHolders(ctx, id)
	return present(rows), s.explain(err)
}

// PackageCounts counts each change's packages in each state, by [Change.Key].
func (s *Store) PackageCounts(ctx context.Context) (map[int64]map[State]int, error) {
	rows, err := s.queries.PackageCounts(ctx)
	counts := map[int64]map[State]int{}
	for _, row := range rows {
		if counts[row.Change] == nil {
			counts[row.Change] = map[State]int{}
		}
		counts[row.Change][State(row.State)] = int(row.Count)
	}
	return counts, s.explain(err)
}

// setBrief writes a package's row. place is JSON that says where its keys stand.
func (t *tx) setBrief(ctx context.Context, change int64, id string, brief Brief, place string, exists bool) error {
	row := db.PackageInsertParams{
		Change: change, ID: id, Title: brief.Title, Wave: brief.Wave, Agent: brief.Agent, Verify: brief.Verify,
		Deps: encodeList(brief.Deps), Owns: encodeList(brief.Owns), Satisfies: encodeList(brief.Satisfies),
		Covers: "{}", Digest: brief.Digest, Place: place,
	}
	if len(brief.Covers) > 0 {
		row.Covers = jsonline.String(brief.Covers)
	}
	if exists {
		return t.PackageSetBrief(ctx, db.PackageSetBriefParams(row))
	}
	return t.PackageInsert(ctx, row)
}

func encodeList(items []string) string {
	if len(items) == 0 {
		return "[]"
	}
	return jsonline.String(items)
}
