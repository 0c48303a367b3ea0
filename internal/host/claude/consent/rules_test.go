package consent

import (
	"os"
	"os/exec"
	"testing"

	"dotclaude/internal/agent/permit"
	"dotclaude/internal/sys/textfile"
)

// newAgent returns an agent in a repository. HEAD~1 changes conf/.env and secrets/key, and HEAD only src/a.js.
// The branch "plain" adds a harmless file, and "secret" changes the key.
func newAgent(t *testing.T) permit.Agent {
	root := textfile.RealPath(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	setup := exec.Command("sh", "-ec", `
		git init -q -b main
		git config user.name T && git config user.email t@example.com
		commit() { text=$1; shift; for file; do echo "$text" > "$file"; done; git add -A; git commit -qm "$text"; }
		mkdir conf secrets src deps gone
		echo deps > .gitignore && echo x > deps/a.pem
		commit one conf/.env secrets/key src/a.js gone/lock
		rm -r gone
		commit two conf/.env secrets/key
		commit three src/a.js
		git switch -qc plain main && commit four src/b.js
		git switch -qc secret main && commit five secrets/key
		git switch -q main
		echo edited > src/a.js`)
	setup.Dir = root
	setup.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	if out, err := setup.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return permit.Agent{Worktree: root, Dir: root}
}

func TestARuleHoldsBackJustTheCallsThatReachWhatItCovers(t *testing.T) {
	agent := newAgent(t)
	for rule, scripts := range map[string]struct{ held, free []string }{
		"Read(.env)": {
			held: []string{
				"git show HEAD:conf/.env", "cd conf && git show :0:./.env", "git diff HEAD~2:conf HEAD:conf",
				"git show HEAD~1", "git show --oneline HEAD~1 src/a.js conf", "git diff HEAD~2", "git diff HEAD~2 conf",
				"cd src && git --no-pager diff -M HEAD~2", "git log -p", "git log --graph --format=%s -U1 -2",
				"git grep o", "git grep -e o HEAD~2", "git grep o -- '*env'", "git diff no-such-commit",
				"git log -p ':!src'", "git show :/two",
				"grep -r o", "grep -rn o conf", "rg --hidden o", "diff conf src", "mv conf x", "git mv conf x",
			},
			free: []string{
				"git show HEAD:src/a.js", "git show", "git show -s --format=%s", "git diff", "git diff --check",
				"git diff HEAD~1 --stat", "git diff HEAD~2 -- src", "git diff HEAD~2 src", "git log --stat",
				"git log -p -1", "git grep o src",
				"git grep o HEAD -- src", "cd src && git grep o", "git add -A && git commit -m 'a: b'",
				"grep -r o src", "git status | grep o", "rg o src", "find . -type f", "git reset --hard HEAD~2",
			},
		},
		"Read(*.pem)": {
			held: []string{"grep -r x .", "rg -u x", "rg -g '*' x", "rg x deps"},
			free: []string{"rg x", "git grep x", "git diff"},
		},
		"Edit(secrets/**)": {
			held: []string{
				"git checkout HEAD~2 -- .", "git restore -s HEAD~2 .", "git reset --hard HEAD~2", "git merge secret",
				"git cherry-pick secret", "git revert HEAD~1", "cd src && git cherry-pick plain..secret",
			},
			free: []string{
				"git checkout HEAD~2 -- src/a.js", "git restore src/a.js", "git reset --hard",
				"git reset --hard HEAD~1",
				"git reset --soft HEAD~2", "git merge plain", "git merge --abort", "git revert HEAD", "git diff HEAD~2",
			},
		},
		"Edit(gone/lock)":  {held: []string{"git checkout HEAD~2 -- gone", "git restore --source=HEAD~2 gone"}},
		"Bash(git diff *)": {held: []string{"git --no-pager diff"}, free: []string{"git --no-pager log"}},
		"Bash(git log:*)":  {held: []string{"ls && git --no-pager log -3"}},
		"Bash(git * main)": {held: []string{"git --no-pager show main"}, free: []string{"git --no-pager show"}},
	} {
		for want, list := range map[bool][]string{true: scripts.held, false: scripts.free} {
			for _, script := range list {
				effects, permitted := agent.Shell(script)
				if !permitted || (Settings{}).Restricts(effects, agent.Worktree, "/main") {
					t.Errorf("%s is not allowed even without a rule", script)
				}
				if got := (Settings{rules: []string{rule}}).Restricts(effects, agent.Worktree, "/main"); got != want {
					t.Errorf("%s with %s: held back is %t", script, rule, got)
				}
			}
		}
	}
}

func TestADiffMayShowWhatTheSameScriptStages(t *testing.T) {
	agent := newAgent(t)
	if err := os.WriteFile(agent.Worktree+"/.env", []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
	effects, _ := agent.Shell("git add -A && git diff --cached")
	if !(Settings{rules: []string{"Read(.env)"}}).Restricts(effects, agent.Worktree, "/main") {
		t.Error("not held back")
	}
}
