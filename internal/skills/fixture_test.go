package skills

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"dotclaude/store"
)

// scratch returns the places of an empty project and an empty home.
func scratch(t testing.TB) Places {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	root, home := filepath.Join(base, "project"), filepath.Join(base, "home")
	must(t, os.Mkdir(root, 0o755))
	must(t, os.Mkdir(home, 0o755))
	return Places{Root: root, Dir: root, Home: home, Config: filepath.Join(home, ".claude")}
}

// put writes a SKILL.md into the folder.
func put(t testing.TB, base, folder, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Join(base, folder), 0o755))
	must(t, os.WriteFile(filepath.Join(base, folder, FileName), []byte(text), 0o644))
}

// sample returns a sound skill with the verification.
func sample(name, command string) string {
	return "---\nname: " + name + "\ndescription: About " + name + ".\n---\n# Steps\n\n## Verification\n\n```sh\n" + command + "\n```\n"
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantRefusal(t testing.TB, err error, code string) {
	t.Helper()
	if refused, ok := errors.AsType[*store.Refused](err); !ok || !refused.Has(code) {
		t.Fatalf("got %v, want the refusal %s", err, code)
	}
}
