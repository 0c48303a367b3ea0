package permit_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"dotclaude/internal/agent/permit"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// newAgent returns an agent whose worktree has links that lead out of it, and another agent's worktree beside it.
func newAgent(t *testing.T) permit.Agent {
	parent := filepath.Join(textfile.RealPath(t.TempDir()), ".claude", "worktrees")
	root := filepath.Join(parent, "agent-a")
	for _, file := range []string{".git", "src/a.js", "test/one.test.js", "links/keep", "../agent-ab/a.js"} {
		path := filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	links := map[string]string{
		"links/out": "../../agent-ab", "links/a.js": "../../agent-ab/a.js",
		"links/dangling": "../../missing", "links/git": "../.git",
	}
	for name, target := range links {
		if err := os.Symlink(target, filepath.Join(root, name)); err != nil {
			t.Fatal(err)
		}
	}
	commands := []string{
		"npm ci && git fetch origin",
		`node --test --test-reporter-destination="$DOTCLAUDE_REPORTS/all.xml"`,
		"cd src && MODE=test make check && rm -rf ../build",
		"timeout 9 git fetch",
		"go test -json ./...",
		`for t in test/*.sh; do sh "$t"; done`,
		"",
	}
	return permit.Agent{
		Worktree: root, Dir: root,
		Commands: func() []string { return commands },
	}
}

func TestWhatAgentsUsuallyRunIsPermitted(t *testing.T) {
	agent := newAgent(t)
	for _, script := range []string{
		"cd ROOT && npm test 2>&1 | tail -30",
		"git add -A && git commit -m \"$(cat <<'EOF'\nAdd `x` and $(y)\n\nProves: REQ-1 it's (ok)\nEOF\n)\"",
		"git commit -m a -m 'Proves: REQ-1 name'",
		"git commit -qam '/api: --exec' --trailer 'Proves: REQ-1 x'",
		"git commit -F - <<'EOF'\nSubject\nEOF",
		"git merge 0123abc --no-edit", "git reset --hard 0123abc", "git status; git diff",
		"git log --oneline -5 main..HEAD", "git diff --stat HEAD~1 -- src", "git branch --show-current",
		"git checkout --theirs src/a.js", "git checkout HEAD -- .", "git restore --staged src/a.js",
		"node --test test/one.test.js", "node --test test/*.test.js", "npm test -- test/one.test.js",
		"go test ./pkg -run 'X/y' -count=1", "CI=1 timeout 60 npm test", `npm test >out.log 2>&1; echo "exit $?"`,
		"npm ci", "cd src && MODE=test make check", `for t in test/*.sh;  do sh "$t"; done 2>&1 | head -n 5`,
		"mkdir -p lib && cat > lib/new.js <<'EOF'\nconst a = `${b}`\nEOF", "cat >> src/a.js <<EOF\nplain\nEOF",
		"cd src && cat ../test/one.test.js", "(cd src && ls -la) && rm -f src/a.js", "cp src/a.js test",
		"sed -i 's|a/b|c|g' src/a.js", "sed -n 1,20p src/a.js", "npm test 2>/dev/null | grep -E '/x|^# (pass|fail)'",
		"git --no-pager diff", "git --no-pager log -3", "rg -n -g '*.js' 'a|/b' src", "rg --files", "rg x | head",
		`find . -type f \( -name '*.js' -o -name -delete \) -not -path './node_modules/*'`, "find src test", "find",
		"node --test --test-reporter=spec test/one.test.js", "git show HEAD:src/a.js",
		"node --test --test-reporter tap --test-reporter-destination=stdout",
		"dotclaude spec prepare login/P1 && dotclaude spec verify login/P1 --dry-run --in . | tail",
	} {
		if _, ok := agent.Shell(strings.ReplaceAll(script, "ROOT", agent.Worktree)); !ok {
			t.Errorf("not permitted: %s", script)
		}
	}
}

func TestAnythingElseIsLeftToAPerson(t *testing.T) {
	agent := newAgent(t)
	for _, script := range []string{
		"", "git", "git status &&", "git status; make deploy", "npm test | sh", "npm test &",
		// git beyond the worktree's own branch
		"git push", "git fetch origin", "git config a.b c", "git -c a.b=c status", "git -C . commit -m x",
		"git rebase --exec x main", "git branch -D main", "git branch new", "git tag -d v1", "git stash",
		"git checkout main", "git checkout main --", "git checkout -B main", "git switch main", "git update-ref a b",
		"git diff --output=x", "git diff --out=x", "git log --ext-diff", "git grep -Ox a", "git merge -s mine x",
		"git commit -n -m x", "git commit --no-verify -m x", "git commit -F ../x", "git diff /etc/a /etc/b",
		"GIT_DIR=x git status", "MODE=test git status", "git restore .claude/settings.json", "git rm '.cl*'",
		"git --no-pager commit -m x", "git --no-pager -c a.b=c diff", "git --no-pager diff --output=x",
		"git --no-pager",
		// searches that run, write or leave
		"find . -delete", `find . -exec ls {} \;`, "find . -name x -fprint f", "find -L .", "find . -follow", "find ..",
		"find links/out/", "find . -name", "find -files0-from f", "rg --pre=sh x", "rg -z x", "rg -L x", "rg x ..",
		"rg --files ..", "rg -e x ..", "rg --hostname-bin=sh x", "rg -f ../x",
		// paths
		"echo x > ../f", "echo x > ROOTb/f", "echo x >> ~/f", "echo x > ~-/f", "echo x >& f", "echo x > links/out/f",
		"echo x > links/dangling", "echo x > links/out/../f", "echo x > links/git", "echo x > .git", "rm .GIT",
		"rm -rf ROOT", "rm -rf .*", "rm links/*", "rm {a,../b}", "tee src/.claude/settings.json", "cat links/a.js",
		"cp src/a.js links", "mv src/a.js ..", "ln -s / x", "sort -o ../f", "wc < ../agent-ab/a.js",
		"sed 'w ../f' src/a.js", "sed -i 's/a/b/e' src/a.js", "printf -v PATH x",
		// folders
		"cd .. && ls", "cd && ls", "cd - && ls", "cd links/out && git status", "cd gone; touch ../f",
		"cd gone || touch ../f", "! cd gone && touch ../f", "(cd src) && touch ../f", "cd src | touch ../f",
		"true | cd src && touch ../f", "true || cd src && touch ../f",
		// text that cannot be told beforehand
		"echo $(make)", "echo `make`", `echo "$HOME"`, "echo ${PWD:-$(make)}", "cat <(make)", "PATH=. npm test",
		"cat > f <<EOF\n$(make)\nEOF", "git commit -m \"$(cat <<EOF\n$(make)\nEOF\n)\"", "PATH=.; npm test",
		"git commit -m \"$(cat <<'EOF' | sh\nmake\nEOF\n)\"", "ls() { make; }; ls",
		// not the project's tests
		"npm ci left-pad", "npm install", "npm run build", "node x.js", "node --test --import=x", "make", "pytest",
		"npx vitest run", "go test -exec x ./...", "go test -o /tmp/x", "go test ../agent-ab", "npm test -- --eval x",
		"npm test --prefix ..", "dotclaude spec verify P1", "dotclaude spec verify P1 --dry-run=false",
		"dotclaude spec verify P1 --dry-run --in ..", "dotclaude setup settings", "rm -rf ../build",
		"node --test --test-reporter=./x.js", "node --test --test-reporter x", "node --test --test-reporter",
		"node --test --test-reporter=tap --test-reporter-destination=../f",
		"dotclaude spec verify P1 --dry-run --dry-run=false", "dotclaude spec verify P1 --in --dry-run",
		"timeout 9 git fetch", "npm ci && git fetch origin",
	} {
		if _, ok := agent.Shell(strings.ReplaceAll(script, "ROOT", agent.Worktree)); ok {
			t.Errorf("permitted: %s", script)
		}
	}
}

func TestOnlyOrdinaryFilesOfTheWorktreeMayBeWritten(t *testing.T) {
	agent := newAgent(t)
	for file, want := range map[string]bool{
		"/src/a.js": true, "/new/deep/b.js": true, "/.gitignore": true,
		"": false, "b/a.js": false, "/../agent-ab/a.js": false, "/links/out/a.js": false, "/links/dangling": false,
		"/.git": false, "/links/git": false, "/.claude/settings.json": false,
	} {
		if _, got := agent.Write(agent.Worktree + file); got != want {
			t.Errorf("%s: permitted is %t", file, got)
		}
	}
}

func TestGitAndFilesNeedNoLookAtTheProjectsCommands(t *testing.T) {
	agent := newAgent(t)
	agent.Commands = func() []string {
		t.Error("asked for the commands")
		return nil
	}
	effects, ok := agent.Shell("cd src && cat a.js > b.js && git status")
	want := filepath.Join(agent.Worktree, "src")
	if !ok || !slices.Equal(effects.Reads, []string{want + "/a.js"}) ||
		!slices.Equal(effects.Writes, []string{want + "/b.js"}) {
		t.Errorf("got %+v, %t", effects, ok)
	}
}

func TestTheChecksAreThoseOfTheChangesHome(t *testing.T) {
	main := textfile.RealPath(t.TempDir())
	setUp := exec.CommandContext(t.Context(), "sh", "-ec", `git init -q
		git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m first
		git worktree add -q home; mkdir .dotclaude home/.dotclaude
		echo 'prepare: make old' > .dotclaude/config.yaml; echo 'prepare: make new' > home/.dotclaude/config.yaml`)
	setUp.Dir = main
	setUp.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + main}
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	p, err := project.Find(main, func(string) string { return "" }, time.Now)
	if err != nil {
		t.Fatal(err)
	}
	for home, want := range map[string]string{"": "make old", main + "/home": "make new"} {
		checks, err := permit.Checks(p, store.Package{Change: store.Change{Home: home}})
		if err != nil || !slices.Contains(checks, want) {
			t.Errorf("with the home %q: got %q, %v", home, checks, err)
		}
	}
}
