package git

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadingGitsFilesGivesGitsAnswers(t *testing.T) {
	for name, script := range map[string]string{
		"loose":    `git init -q -b main repo && cd repo && commits`,
		"packed":   `git init -q -b main repo && cd repo && commits && git gc -q`,
		"sha-256":  `git init -q -b main --object-format=sha256 repo && cd repo && commits && git gc -q`,
		"borrowed": `git init -q -b main first && cd first && commits && cd .. && git clone -q --shared first repo`,
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			const commits = `commits() { for n in $(seq 20); do git commit -q --allow-empty -m $n; done; ` +
				`git branch a/b HEAD~; }; `
			setUp := exec.Command("sh", "-ec", commits+script)
			setUp.Dir = dir
			setUp.Env = append(Environ(), "HOME="+dir, "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
				"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com")
			if output, err := setUp.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			g := In(filepath.Join(dir, "repo"))
			ids, err := g.Lines(t.Context(), "rev-list", "HEAD")
			if err != nil || len(ids) != 20 {
				t.Fatal(ids, err)
			}
			absent := []string{strings.Repeat("0", len(ids[0])), strings.Repeat("f", len(ids[0])), "abc123"}
			for _, id := range append(absent, append(ids, ids[3][:10])...) {
				want, _ := g.Run(t.Context(), "rev-parse", "--quiet", "--verify", id+"^{commit}")
				if got, err := g.Recorded(t.Context(), id); got != want || err != nil {
					t.Errorf("Recorded(%s) is %q (%v), want %q", id, got, err, want)
				}
			}
			for _, branch := range []string{"main", "a/b", "a", "none", "main~2", "main/x"} {
				want, _ := g.Run(t.Context(), "rev-parse", "--quiet", "--verify", BranchPrefix+branch)
				if got, err := g.Commit(t.Context(), BranchPrefix+branch); got != want || err != nil {
					t.Errorf("Commit(%s) is %q (%v), want %q", branch, got, err, want)
				}
			}
		})
	}
}
