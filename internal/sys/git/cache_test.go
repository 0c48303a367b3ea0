package git

import (
	"slices"
	"testing"
)

const forkedHistory = `add() { echo $1 >$1 && git add $1 && git commit -qm $1; }
	add first && add second && git branch work && add main
	git switch -q work && add work`

// changed asks what work changes since it left main. It fails unless that is the wanted paths, as git says too.
func (r testRepository) changed(want ...string) {
	r.Helper()
	for _, g := range []Git{In(r.dir), r.advisory(), r.advisory()} {
		if got, err := g.Changed(r.Context(), r.forkOfWork()); err != nil || !slices.Equal(got, want) {
			r.Errorf("work changes %q (%v), want %q", got, err, want)
		}
	}
}

func (r testRepository) forkOfWork() string {
	r.Helper()
	ids, err := In(r.dir).Lines(r.Context(), "rev-parse", "refs/heads/main", "refs/heads/work")
	if err != nil {
		r.Fatal(err)
	}
	return ids[0] + "..." + ids[1]
}

func TestOnlyAnAdvisoryGitAnswersFromTheCache(t *testing.T) {
	r := newRepository(t, "", forkedHistory)
	r.changed("work")
	fork := r.forkOfWork()
	r.withoutGit(func() {
		if got, err := r.advisory().Changed(t.Context(), fork); err != nil || !slices.Equal(got, []string{"work"}) {
			t.Errorf("the cache has %q (%v)", got, err)
		}
		if _, err := In(r.dir).Changed(t.Context(), fork); !Failed(err) {
			t.Errorf("a gate's Git did not ask git: %v", err)
		}
	})
}

func TestTheCacheIsNeverStaleAndItsFaultsAreHarmless(t *testing.T) {
	const eachFile = "for file in .git/dotclaude/cache/*; do "
	for name, c := range map[string]struct {
		script string
		want   []string
	}{
		"new commit":     {"echo >more && git add more && git commit -qm More", []string{"more", "work"}},
		"amended commit": {"git mv work other && git commit -q --amend -m Other", []string{"other"}},
		"main moved":     {"git switch -q main && git merge -q --no-edit work", nil},
		"packed":         {"git gc -q", []string{"work"}},
		"replaced":       {"git replace --graft main main~2", []string{"second", "work"}},
		"replaced and packed": {
			"git replace --graft main main~2 && git pack-refs --all && rm -rf .git/refs/replace",
			[]string{"second", "work"},
		},
		"cut off":    {eachFile + "head -c 34 $file >new && mv new $file; done", []string{"work"}},
		"emptied":    {eachFile + ": >$file; done", []string{"work"}},
		"added to":   {eachFile + "echo more >>$file; done", []string{"work"}},
		"unwritable": {"rm -r .git/dotclaude/cache && touch .git/dotclaude/cache", []string{"work"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, "", forkedHistory)
			r.changed("work")
			r.sh(c.script)
			r.changed(c.want...)
		})
	}
}

func TestAnAnswerIsNotTakenForThatOfAnotherQuestion(t *testing.T) {
	r := newRepository(t, "", forkedHistory)
	r.changed("work")
	r.sh("cp .git/dotclaude/cache/* ../earlier && git mv work other && git commit -qm Other")
	r.changed("other")
	r.sh("for file in .git/dotclaude/cache/*; do cp ../earlier $file; done")
	r.changed("other")
}

func TestACloneMadeShallowHasNoAnswerFromBefore(t *testing.T) {
	r := newRepository(t, "", forkedHistory)
	r.changed("work")
	r.sh("git rev-parse main >.git/shallow")
	if got, err := r.advisory().Changed(t.Context(), r.forkOfWork()); !Failed(err) {
		t.Errorf("without a common commit, work changes %q (%v)", got, err)
	}
}

func TestNamesAndTheWorkingTreeAreNotCached(t *testing.T) {
	r := newRepository(t, "", forkedHistory)
	head, err := In(r.dir).Head(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	questions := [][]string{{head.Commit}, {head.Commit, "HEAD"}, {head.Commit + "...HEAD"}, {"--cached", head.Commit}}
	check := func(want ...string) {
		for _, args := range questions {
			if got, err := r.advisory().Changed(t.Context(), args...); err != nil || !slices.Equal(got, want) {
				t.Errorf("git diff %s shows %q (%v), want %q", args, got, err, want)
			}
		}
	}
	check()
	r.sh("echo more >>first && git commit -qam More")
	check("first")
}
