package stress

import (
	"path/filepath"
	"strings"
	"testing"
)

// git finishes when dotclaude alone is killed, but a power cut ends git too. Here a filter kills the git that is
// writing a file of the scratch checkout: in a merge that makes the checkout, and in one that uses it again.
func TestAMergeRecoversFromAKillOfGitInTheScratchCheckout(t *testing.T) {
	t.Parallel()
	s := newSite(t, filepath.Join(t.TempDir(), "site"))
	s.write(".git/info/attributes", "src/20 filter=deadly\n")
	s.sh(`git config filter.deadly.smudge 'if test -e "$HOME/armed"; then kill -KILL $PPID; fi; cat'`)
	r := &recorder{site: s, snapshots: t.TempDir()}
	r.recordLargeChange()
	for _, st := range r.steps {
		if !strings.HasPrefix(st.command, "spec merge") {
			continue
		}
		s.restore(st)
		s.sh("touch ../armed")
		if output, exit := s.try(st.command, ""); exit != 1 {
			t.Fatalf("`%s` with a git that dies: exit %d: %s", st.command, exit, output)
		}
		s.sh("rm ../armed")
		s.checkRecovery(st, false, "after git was killed")
	}
}
