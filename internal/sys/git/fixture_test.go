package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// testRepository is a repository in a scratch folder, which is also the home.
type testRepository struct {
	*testing.T
	dir string
}

// newRepository runs `git init` with the options, and then the script.
func newRepository(t *testing.T, options, script string) testRepository {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		t.Setenv("GIT_"+role+"_NAME", "Test")
		t.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
	testRepository{t, home}.sh("git init -q -b main " + options + " repo")
	r := testRepository{t, filepath.Join(home, "repo")}
	r.sh("mkdir .git/dotclaude\n" + script)
	return r
}

func (r testRepository) sh(script string) {
	r.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = r.dir
	cmd.Env = Environ()
	if output, err := cmd.CombinedOutput(); err != nil {
		r.Fatalf("%s: %v: %s", script, err, output)
	}
}

// advisory returns what one reading of the steps would use.
func (r testRepository) advisory() Git {
	r.Helper()
	checkout, err := Locate(r.dir)
	if err != nil {
		r.Fatal(err)
	}
	return In(r.dir).Advisory(checkout, filepath.Join(checkout.CommonDir, "dotclaude", "cache"))
}

// withoutGit runs do with no git on the PATH.
func (r testRepository) withoutGit(do func()) {
	path := os.Getenv("PATH")
	r.Setenv("PATH", r.dir)
	defer r.Setenv("PATH", path)
	do()
}
