package grant

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonline"
)

func TestAnswer(t *testing.T) {
	main := textfile.RealPath(t.TempDir())
	setUp := exec.CommandContext(t.Context(), "sh", "-ec", `git init -q
		git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m first
		mkdir .dotclaude; git worktree add -q own; mkdir own/src; ln -s .. own/up`)
	setUp.Dir = main
	setUp.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + main}
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	file := filepath.Join(t.TempDir(), grantFile)
	grant := Grant{Worktree: main + "/own", Commands: []string{"make test"}, Dialect: Dialect{
		ToolKey: "tool", ArgumentsKey: "args", DecisionKey: "decision", ReasonKey: "reason",
		Tools: map[string]Tool{
			"sh": {Shell, "it", "in"}, "write": {Write, "it", ""}, "patch": {Patch, "it", ""}, "read": {Kind: Read},
		},
	}}
	if _, err := Answer(file, nil, os.Getenv); err == nil {
		t.Error("no error without a grant")
	}
	if err := os.WriteFile(file, []byte(jsonline.String(grant)), 0o600); err != nil {
		t.Fatal(err)
	}
	check := func(tool, subject, folder, want string) {
		t.Helper()
		payload := jsonline.String(map[string]any{"tool": tool, "args": map[string]string{"it": subject, "in": folder}})
		answer, err := Answer(file, []byte(payload), func(string) string { return "" })
		if err != nil || answer["decision"] != want {
			t.Errorf("%s %q in %q: got %v, %v; want %q", tool, subject, folder, answer, err, want)
		}
	}
	for _, c := range [][4]string{
		{"sh", "git add a && git commit -m a && make test", "", "allow"},
		{"sh", "git status", "src", "allow"},
		{"sh", "git commit -m a", main, "deny"},
		{"sh", "git commit -m a", "up", "deny"},
		{"sh", "git -c core.hooksPath=src commit -m a", "", "deny"},
		{"sh", "make test; git branch -f main", "", "deny"},
		{"sh", "make test > ../a", "", "deny"},
		{"sh", "", "", "deny"},
		{"write", "./src/a", "", "allow"},
		{"write", "up/a", "", "deny"},
		{"write", "up/../a", "", "deny"},
		{"write", "~/a", "", "deny"},
		{"write", "%2egit", "", "deny"},
		{"write", "src/.gemini/settings.json", "", "deny"},
		{"write", "", "", "deny"},
		{"patch", "*** Begin Patch\n*** Add File: a\n+*** Add File: ../a\n*** End Patch", "", "allow"},
		{"patch", "*** Update File: a\n*** Move to: ../a", "", "deny"},
		{"patch", "--- a\n+++ b", "", "deny"},
		{"read", "a", "", ""},
		{"fetch", "a", "", "deny"},
	} {
		check(c[0], c[1], c[2], c[3])
	}
	if err := os.Remove(main + "/own/.git"); err != nil {
		t.Fatal(err)
	}
	check("sh", "git commit -m a", "", "deny")
}
