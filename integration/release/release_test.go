package release

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newRepository returns a repository of two commits, and the first one's id. Its build copies one file into bin/.
func newRepository(t *testing.T) (root, first string) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	root = t.TempDir()
	first, err := run(root, "sh", "-ec", `git init -q -b main
		git config user.name Test
		git config user.email test@example.com
		printf 'build:\n\tmkdir -p bin && cp version bin/\n' >Makefile
		for version in first second; do echo $version >version && git add -A && git commit -qm $version; done
		git rev-parse HEAD~1`)
	if err != nil {
		t.Fatal(err)
	}
	return root, first
}

func TestACommitIsBuiltFromHistoryAndThenFromTheCache(t *testing.T) {
	root, first := newRepository(t)
	for _, source := range []string{"history", "the cache"} {
		build, err := Make(root, first)
		if err != nil {
			t.Fatalf("from %s: %v", source, err)
		}
		built, err := os.ReadFile(filepath.Join(build.Bin(), "version"))
		if err != nil || string(built) != "first\n" {
			t.Fatalf("from %s it built %q (%v)", source, built, err)
		}
		if err := os.RemoveAll(filepath.Join(root, ".git")); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAShallowCloneIsToldHowToGetTheCommit(t *testing.T) {
	root, first := newRepository(t)
	clone := t.TempDir()
	if _, err := run(clone, "git", "clone", "-q", "--depth=1", "file://"+root, "."); err != nil {
		t.Fatal(err)
	}
	_, err := Make(clone, first)
	if err == nil || !strings.Contains(err.Error(), "git fetch --unshallow") {
		t.Errorf("got %v", err)
	}
}
