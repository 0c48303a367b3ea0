package guard

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// checkouts makes a main checkout with a submodule and aliases, an agent's worktree inside it, and an unrelated
// repository.
func checkouts(t testing.TB) (main, own, other string) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	setup := exec.Command("sh", "-ec", `
		git init -q -b main other
		git -C other -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m first
		git init -q -b main main
		cd main
		mkdir -p src .dotclaude/spec/journal
		echo a > src/a.go
		git -c protocol.file.allow=always submodule -q add ../other lib
		git config alias.last 'log -1'
		git config alias.undo 'reset --soft HEAD~1'
		git config alias.wipe '!git add -A && git reset --hard'
		git add -A
		git -c user.name=T -c user.email=t@example.com commit -qm first
		git worktree add -q .claude/worktrees/agent-1
		git -C .claude/worktrees/agent-1 -c protocol.file.allow=always submodule -q update --init
		ln -s main ../link
		ln -s ../../src .dotclaude/spec/out
		ln -s .dotclaude/spec/journal history`)
	setup.Dir = root
	setup.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root}
	if out, err := setup.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return root + "/main", root + "/main/.claude/worktrees/agent-1", root + "/other"
}

// agentIn returns a caller that works in dir, for a session that started in the given folder.
func agentIn(dir, session string) Caller {
	env := map[string]string{"HOME": filepath.Dir(session)}
	return Caller{Dir: dir, Session: session, Getenv: func(name string) string { return env[name] }}
}

func plannerIn(dir string) Caller {
	planner := agentIn(dir, dir)
	planner.Planner = true
	return planner
}

// cases returns the scripts of a file in testdata, one a line. `\n` after a space is a line end.
func cases(t testing.TB, name string) []string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	var scripts []string
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "# ") {
			scripts = append(scripts, strings.ReplaceAll(line, ` \n`, "\n"))
		}
	}
	return scripts
}

func TestShell(t *testing.T) {
	main, own, other := checkouts(t)
	paths := strings.NewReplacer("MAIN", main, "OWN", own, "OTHER", other)
	tests := []struct {
		file, dir string
		denied    bool
	}{
		{"allowed.txt", main, false},
		{"allowed.txt", own, false},
		{"denied.txt", main, true},
		{"denied.txt", own, true},
		{"own-worktree.txt", main, true},
		{"own-worktree.txt", own, false},
		{"leaves-worktree.txt", own, true},
	}
	for _, test := range tests {
		t.Run(test.file+" in "+filepath.Base(test.dir), func(t *testing.T) {
			for _, script := range cases(t, test.file) {
				reason := agentIn(test.dir, main).Shell(paths.Replace(script))
				if (reason != "") != test.denied {
					t.Errorf("%q: denied should be %v, got %q", script, test.denied, reason)
				}
			}
		})
	}
}

func TestADenialRepeatsTheCommand(t *testing.T) {
	main, _, _ := checkouts(t)
	reason := agentIn(main, main).Shell("ls && timeout 5 git stash pop")
	if !strings.HasPrefix(reason, "`git stash pop` uses the stash") {
		t.Errorf("got %q", reason)
	}
}

func TestTheMainCheckoutIsKnownWithoutTheSessionsFolder(t *testing.T) {
	main, own, _ := checkouts(t)
	agent := agentIn(own, "")
	if agent.Shell("git -C "+main+" clean -f") == "" {
		t.Error("the agent may clean the main checkout")
	}
	if agent.Shell("git clean -f") != "" {
		t.Error("the agent may not clean its own worktree")
	}
}

func TestASessionInALinkedWorktreeSharesThatOne(t *testing.T) {
	_, own, _ := checkouts(t)
	if agentIn(own, own).Shell("git reset --hard") == "" {
		t.Error("the session's checkout was left open")
	}
}

func TestScriptsBeyondTheLimitsAreDeniedOnlyIfTheyMayMatter(t *testing.T) {
	main, _, _ := checkouts(t)
	scripts := map[string]string{
		"long":         "echo " + strings.Repeat("x", 300<<10),
		"deep":         strings.Repeat("$(", 100_000),
		"sum":          "echo $((" + strings.Repeat("(", 250_000),
		"replacements": "a=" + strings.Repeat("a", 4000) + "; echo ${a//?/${a//?/${a//?/$a}}}",
		"loops":        strings.Repeat("for i in 1 2 3 4 5 6 7 8; do ", 12) + "ls" + strings.Repeat("; done", 12),
		"evals":        `a='eval "$a"'; eval "$a"`,
		"braces":       strings.Repeat("echo {1..9999}; ", 1000),
	}
	for name, script := range scripts {
		reason := agentIn(main, main).Shell(script)
		if reason != "" {
			t.Errorf("%s: got %q", name, reason)
		}
		reason = agentIn(main, main).Shell(script + "; git stash")
		if reason == "" {
			t.Errorf("%s: a stash at its end passed", name)
		}
	}
}

func TestWrite(t *testing.T) {
	main, own, _ := checkouts(t)
	mayWrite := map[string]struct{ anyone, planner bool }{
		"src/a.go":               {true, false},
		".dotclaude/config.yaml": {true, false},
		".dotclaude/spec/changes/a/packages/P1.md":    {true, true},
		main + "/.dotclaude/spec/changes/a/design.md": {true, true},
		"../link/.dotclaude/spec/changes/a/design.md": {true, true},
		".dotclaude/spec/../../src/a.go":              {true, false},
		".dotclaude/spec/out/a.go":                    {true, false},
		".dotclaude/specs/a.md":                       {true, false},
		"docs/store.db":                               {true, false},
		".dotclaude/store.db":                         {},
		".dotclaude/store.db-wal":                     {},
		".DotClaude/Store.db":                         {},
		".dotclaude/spec/journal/a-1234.jsonl":        {},
		".dotclaude/spec/changes/a/events.jsonl":      {},
		"history/a-1234.jsonl":                        {},
		own + "/.dotclaude/spec/journal/a.jsonl":      {},
	}
	for file, want := range mayWrite {
		agentReason := agentIn(main, main).Write(file)
		plannerReason := plannerIn(main).Write(file)
		if (agentReason == "") != want.anyone || (plannerReason == "") != want.planner {
			t.Errorf("%s: want %+v, got %q and %q", file, want, agentReason, plannerReason)
		}
	}
}

func TestABuilderLeavesTheMainCheckoutsSpecsAlone(t *testing.T) {
	main, own, other := checkouts(t)
	const brief = "/.dotclaude/spec/changes/a/packages/P1.md"
	denied := map[string]bool{
		main + brief:                         true,
		main + "/../link" + brief:            true,
		main + "/.DotClaude/Spec/specs/a.md": true,
		main + "/.dotclaude/spec":            true,
		main + "/src/a.go":                   false,
		main + "/testdata" + brief:           false,
		own + brief:                          false,
		other + brief:                        false,
	}
	for _, dir := range []string{main, own} {
		builder := agentIn(dir, main)
		builder.Builder = true
		for file, want := range denied {
			for _, reason := range []string{builder.Write(file), builder.Shell("sed -i s/a/b/ " + file)} {
				if (reason != "") != want || strings.Contains(reason, "`Spec: ") != want {
					t.Errorf("%s from %s: denied should be %v, got %q", file, dir, want, reason)
				}
			}
		}
	}
}

func TestThePlannersShellWritesOnlySpecs(t *testing.T) {
	main, _, _ := checkouts(t)
	planner := plannerIn(main)
	scripts := map[string]bool{
		"grep -rn x src 2>/dev/null | head >&2":                     true,
		"mkdir -p .dotclaude/spec/changes/a/packages":               true,
		"cd .dotclaude/spec && echo x > a.md && sed -i s/x/y/ a.md": true,
		"sed -n 1p src/a.go; cp src/a.go .dotclaude/spec/a.txt":     true,
		"echo x >> src/a.go":                                        false,
		"echo x | tee src/a.go":                                     false,
		"sed -i.bak -e s/a/b/ src/a.go":                             false,
		"mv src/a.go .dotclaude/spec/":                              false,
		`rm "$SOMETHING"`:                                           false,
	}
	for script, allowed := range scripts {
		reason := planner.Shell(script)
		if (reason == "") != allowed {
			t.Errorf("%q: allowed should be %v, got %q", script, allowed, reason)
		}
	}
}

// Whatever stands after it, a stash on a line of its own is denied; and text in single quotes is only text.
func FuzzShell(f *testing.F) {
	main, own, _ := checkouts(f)
	for _, file := range []string{"allowed.txt", "denied.txt", "own-worktree.txt", "leaves-worktree.txt"} {
		for _, script := range cases(f, file) {
			f.Add(script)
		}
	}
	f.Add(strings.Repeat("$(", 4900) + "true" + strings.Repeat(")", 4900))
	f.Add("dotclaude" + strings.Repeat("(", 4000))
	f.Fuzz(func(t *testing.T, script string) {
		agent := agentIn(own, main)
		if agent.Shell("git stash\n"+script) == "" {
			t.Errorf("a stash passed before %q", script)
		}
		quoted := "echo '" + strings.ReplaceAll(strings.ToValidUTF8(script, ""), "'", `'\''`) + "'"
		reason := agent.Shell(quoted)
		if reason != "" && len(quoted) < 4096 {
			t.Errorf("%q was denied: %s", quoted, reason)
		}
	})
}
