package codex

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCheckRefusesAReftableAndAMissingProgram(t *testing.T) {
	root := t.TempDir()
	t.Setenv("PATH", root)
	_, err := newHost(root).Check(t.Context())
	if err == nil || !strings.Contains(err.Error(), "`codex` is not on the PATH") {
		t.Errorf("without the program: %v", err)
	}
	if err := os.MkdirAll(filepath.Join(root, ".git", "reftable"), 0o755); err != nil {
		t.Fatal(err)
	}
	_, err = newHost(root).Check(t.Context())
	if err == nil || !strings.Contains(err.Error(), "--ref-format=files") {
		t.Errorf("with a reftable: %v", err)
	}
}

func TestALinkIsNoTemporaryFolder(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(t.TempDir(), link); err != nil {
		t.Fatal(err)
	}
	if makeOwnFolder(link) == nil {
		t.Error("agents could write wherever the link points")
	}
}
