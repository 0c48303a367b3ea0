package guard

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// checkouts makes a main checkout, an agent's worktree inside it, and an unrelated repository.
func checkouts(t testing.TB) (main, own, other string) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	setup := exec.Command("sh", "-ec", `git init -q other; git init -q main; cd main; mkdir -p src .dotclaude/spec/journal; echo a > src/a.go
		git add -A; git -c user.name=T -c user.email=t@example.com commit -qm first; git worktree add -q .claude/worktrees/agent-1
		ln -s main ../link; ln -s ../../src .dotclaude/spec/out; ln -s .dotclaude/spec/journal history`)
	setup.Dir, setup.Env = root, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root}
	if out, err := setup.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return root + "/main", root + "/main/.claude/worktrees/agent-1", root + "/other"
}

func in(dir, main string) Caller {
	return Caller{Dir: dir, Session: main, Getenv: func(name string) string { return map[string]string{"HOME": filepath.Dir(main)}[name] }}
}

// cases returns the scripts of a file in testdata, one a line. `\n` after a space is a line end.
func cases(t testing.TB, name string) []string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	var scripts []string
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "# ") {
			scripts = append(scripts, strings.ReplaceAll(line, ` \n`, "\n"))
		}
	}
	return scripts
}

func TestShell(t *testing.T) {
	main, own, other := checkouts(t)
	paths := strings.NewReplacer("MAIN", main, "OWN", own, "OTHER", other)
	for file, denied := range map[string]map[string]bool{
		"allowed.txt":         {main: false, own: false},
		"denied.txt":          {main: true, own: true},
		"own-worktree.txt":    {main: true, own: false},
		"leaves-worktree.txt": {own: true},
	} {
		for _, script := range cases(t, file) {
			for dir, want := range denied {
				if reason := in(dir, main).Shell(paths.Replace(script)); (reason != "") != want {
					t.Errorf("%s, in %s: %q: denied should be %v, got %q", file, filepath.Base(dir), script, want, reason)
				}
			}
		}
	}
}

func TestADenialRepeatsTheCommand(t *testing.T) {
	main, _, _ := checkouts(t)
	if reason := in(main, main).Shell("ls && timeout 5 git stash pop"); !strings.HasPrefix(reason, "`git stash pop` uses the stash") {
		t.Errorf("got %q", reason)
	}
}

func TestTheMainCheckoutIsKnownWithoutTheSessionsFolder(t *testing.T) {
	main, own, _ := checkouts(t)
	if in(own, "").Shell("git -C "+main+" clean -f") == "" || in(own, "").Shell("git clean -f") != "" {
		t.Error("the worktree and the main checkout were not told apart")
	}
}

func TestASessionInALinkedWorktreeSharesThatOne(t *testing.T) {
	_, own, _ := checkouts(t)
	if in(own, own).Shell("git reset --hard") == "" {
		t.Error("the session's checkout was left open")
	}
}

func TestScriptsBeyondTheLimitsAreDeniedOnlyIfTheyMayMatter(t *testing.T) {
	main, _, _ := checkouts(t)
	for name, script := range map[string]string{
		"long":         "echo " + strings.Repeat("x", 300<<10),
		"deep":         strings.Repeat("$(", 100_000),
		"sum":          "echo $((" + strings.Repeat("(", 250_000),
		"replacements": "a=" + strings.Repeat("a", 4000) + "; echo ${a//?/${a//?/${a//?/$a}}}",
		"loops":        strings.Repeat("for i in 1 2 3 4 5 6 7 8; do ", 12) + "ls" + strings.Repeat("; done", 12),
		"evals":        `a='eval "$a"'; eval "$a"`,
		"braces":       strings.Repeat("echo {1..9999}; ", 1000),
	} {
		if reason := in(main, main).Shell(script); reason != "" {
			t.Errorf("%s: got %q", name, reason)
		}
		if reason := in(main, main).Shell(script + "; git stash"); reason == "" {
			t.Errorf("%s: a stash at its end passed", name)
		}
	}
}

func TestWrite(t *testing.T) {
	main, own, _ := checkouts(t)
	for file, want := range map[string]struct{ anyone, planner bool }{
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
	} {
		planner := in(main, main)
		planner.Planner = true
		if anyone := in(main, main).Write(file); (anyone == "") != want.anyone || (planner.Write(file) == "") != want.planner {
			t.Errorf("%s: want %+v, got %q and %q", file, want, anyone, planner.Write(file))
		}
	}
}

func TestThePlannersShellWritesOnlySpecs(t *testing.T) {
	main, _, _ := checkouts(t)
	planner := in(main, main)
	planner.Planner = true
	for script, allowed := range map[string]bool{
		"grep -rn x src 2>/dev/null | head >&2":                     true,
		"mkdir -p .dotclaude/spec/changes/a/packages":               true,
		"cd .dotclaude/spec && echo x > a.md && sed -i s/x/y/ a.md": true,
		"sed -n 1p src/a.go; cp src/a.go .dotclaude/spec/a.txt":     true,
		"echo x >> src/a.go":                                        false,
		"echo x | tee src/a.go":                                     false,
		"sed -i.bak -e s/a/b/ src/a.go":                             false,
		"mv src/a.go .dotclaude/spec/":                              false,
		`rm "$SOMETHING"`:                                           false,
	} {
		if reason := planner.Shell(script); (reason == "") != allowed {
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
		agent := in(own, main)
		if agent.Shell("git stash\n"+script) == "" {
			t.Errorf("a stash passed before %q", script)
		}
		quoted := "echo '" + strings.ReplaceAll(strings.ToValidUTF8(script, ""), "'", `'\''`) + "'"
		if reason := agent.Shell(quoted); reason != "" && len(quoted) < 4096 {
			t.Errorf("%q was denied: %s", quoted, reason)
		}
	})
}
