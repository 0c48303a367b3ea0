package scratch

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
)

var cached = []string{"deps/node_modules", "odd [name]"}

func sh(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = git.Environ()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// newProject returns a repository with one commit, and a home and a temporary folder of its own.
func newProject(t *testing.T) *project.Project {
	dir := filepath.Join(t.TempDir(), `a "quoted" name`)
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("TMPDIR", t.TempDir())
	sh(t, dir, `git init -q
		git config user.name Test
		git config user.email test@example.com
		echo text > file
		git add file
		git commit -qm first`)
	p, err := project.Find(dir, os.Getenv, time.Now)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func use(t *testing.T, p *project.Project) *Checkout {
	t.Helper()
	c, err := Open(p, git.In(p.Main))
	if err != nil {
		t.Fatal(err)
	}
	if err := c.Reset(t.Context(), sh(t, p.Main, "git rev-parse HEAD"), cached); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestResetKeepsOnlyTheCacheAndItsStamp(t *testing.T) {
	p := newProject(t)
	sh(t, use(t, p).Dir, `mkdir -p deps/node_modules node_modules 'odd [name]' 'odd n'
		touch deps/node_modules/a deps/b node_modules/c 'odd [name]/d' 'odd n/e' .git/dotclaude-prepared
		git init -q nested`)
	got := sh(t, use(t, p).Dir, "ls .git/dotclaude-prepared; find . -path ./.git -prune -o -type f -print | sort")
	want := ".git/dotclaude-prepared\n./deps/node_modules/a\n./file\n./odd [name]/d"
	if got != want {
		t.Errorf("it has\n%s\nwant\n%s", got, want)
	}
}

func TestResetEmptiesSubmodules(t *testing.T) {
	p := newProject(t)
	sh(t, p.Main, `git -c protocol.file.allow=always submodule add -q "$PWD" lib; git commit -qm lib`)
	sh(t, use(t, p).Dir, "git -c protocol.file.allow=always submodule update --init; touch lib/stray")
	if got := sh(t, use(t, p).Dir, "ls -A lib; git status --short"); got != "" {
		t.Errorf("it has %q", got)
	}
}

func TestADamagedCheckoutMendsItself(t *testing.T) {
	for _, test := range []struct {
		damage   string
		madeAnew bool
	}{
		{"rm file", false},
		{"touch .git/index.lock .git/MERGE_HEAD", false},
		{"echo junk > .git/config; echo junk > .git/HEAD; rm -r .git/objects", false},
		{`git config core.worktree "$MAIN"`, false},
		{"git update-index --assume-unchanged file; echo other > file", false},
		{"echo other > file; git commit -qam other", false},
		{"rm ../index; echo other > file", false},
		{"echo junk > .git/index", true},
		{"rm ../recipe", true},
		{"rm ../probed", true},
		{"rm -rf .git; ! git status", true},
		{`rm -rf .git; ln -s "$MAIN/.git" .git`, true},
		{`cd ..; rm -rf checkout; ln -s "$MAIN" checkout`, true},
	} {
		t.Run(test.damage, func(t *testing.T) {
			p := newProject(t)
			t.Setenv("MAIN", p.Main)
			sh(t, os.Getenv("TMPDIR"), "git init -q")
			sh(t, p.Main, "touch untracked")
			sh(t, use(t, p).Dir, "touch .git/dotclaude-prepared; "+test.damage)

			c := use(t, p)
			if got := sh(t, c.Dir, "cat file; git status --short; git log --format=%s"); got != "text\nfirst" {
				t.Errorf("the checkout has %q", got)
			}
			if _, err := os.Stat(c.inGitDir(PreparedStamp)); (err != nil) != test.madeAnew {
				t.Errorf("the stamp: %v", err)
			}
			if got := sh(t, p.Main, "git status --short; git log --format=%s"); got != "?? untracked\nfirst" {
				t.Errorf("the user's checkout has %q", got)
			}
		})
	}
}

func TestANewFilterAppliesToFilesThatDidNotChange(t *testing.T) {
	p := newProject(t)
	sh(t, p.Main, "echo 'file filter=loud' > .gitattributes; git add .; git commit -qm attributes")
	use(t, p)
	sh(t, p.Main, `git config filter.loud.smudge 'tr "a-z" "A-Z"'`)
	if got := sh(t, use(t, p).Dir, "cat file"); got != "TEXT" {
		t.Errorf("the file has %q", got)
	}
}

func TestTheFolderIsPrivateAndNoLinkStandsForIt(t *testing.T) {
	p := newProject(t)
	root := use(t, p).root
	if got := sh(t, root, "ls -ld ."); !strings.HasPrefix(got, "drwx------") {
		t.Errorf("the folder is %s", got)
	}
	if err := os.RemoveAll(root); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(t.TempDir(), root); err != nil {
		t.Fatal(err)
	}
	_, err := Open(p, git.In(p.Main))
	if err == nil || !strings.Contains(err.Error(), "no folder of yours") {
		t.Errorf("Open said: %v", err)
	}
}

func TestFilesAreWrittenAnewOnlyWhenTrackedAttributesChange(t *testing.T) {
	p := newProject(t)
	use(t, p)
	for _, step := range []struct{ edit, size string }{
		{"echo 'file eol=crlf' > .gitattributes", "6"},
		{"rm .gitattributes", "5"},
	} {
		sh(t, p.Main, step.edit+"; git add -A; git commit -qm attributes")
		if got := sh(t, use(t, p).Dir, "wc -c < file; git status --short"); got != step.size {
			t.Errorf("after %s, the size and the status are %q", step.edit, got)
		}
	}
	file := filepath.Join(use(t, p).Dir, "file")
	before, _ := os.Stat(file)
	sh(t, p.Main, "touch other; git add -A; git commit -qm other")
	use(t, p)
	if after, err := os.Stat(file); err != nil || !after.ModTime().Equal(before.ModTime()) {
		t.Errorf("the file was written again: %v", err)
	}
}
