package skills

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dotclaude/internal/project"
	"dotclaude/store"
)

// scratch returns the places of an empty project and an empty home.
func scratch(t testing.TB) Places {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	root := filepath.Join(base, "project")
	home := filepath.Join(base, "home")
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

// sample returns a valid skill with the verification.
func sample(name, command string) string {
	frontMatter := "---\nname: " + name + "\ndescription: About " + name + ".\n---\n"
	return frontMatter + "# Steps\n\n## Verification\n\n```sh\n" + command + "\n```\n"
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantRefusal(t testing.TB, err error, code store.Code) {
	t.Helper()
	refused, ok := errors.AsType[*store.Refused](err)
	if !ok || !refused.Has(string(code)) {
		t.Fatalf("got %v, want the refusal %s", err, code)
	}
}

// fixture is a library in a real repository with a real store, on a clock that the test sets.
type fixture struct {
	*Library
	t        testing.TB
	day      int
	warnings []string
}

func newFixture(t testing.TB) *fixture {
	places := scratch(t)
	must(t, exec.Command("git", "init", "-q", places.Root).Run())
	env := map[string]string{"HOME": places.Home}
	r := &fixture{t: t}
	r.Library = New(places.Root, Options{
		Getenv: func(key string) string { return env[key] },
		Now:    func() time.Time { return time.Date(2030, 1, 1+r.day, 12, 0, 0, 0, time.UTC) },
		Warn:   func(message string) { r.warnings = append(r.warnings, message) },
		Create: func(ctx context.Context, p *project.Project) (*store.Store, error) {
			return p.OpenOrCreate(ctx, project.Access{Write: true}, func(*store.Store) error { return nil })
		},
	})
	return r
}

func (r *fixture) create(name string) {
	r.t.Helper()
	_, err := r.Create(r.t.Context(), name, strings.NewReader(sample(name, "true")), RunOptions{})
	must(r.t, err)
}

// repeat records an action so many times.
func (r *fixture) repeat(times int, action store.SkillAction, name string) {
	r.t.Helper()
	for range times {
		_, err := r.findAndApply(r.t.Context(), name, action)
		must(r.t, err)
	}
}

func (r *fixture) show(name string) Detail {
	r.t.Helper()
	detail, err := r.Show(r.t.Context(), name)
	must(r.t, err)
	return detail
}

func (r *fixture) wantScore(name string, want float64) {
	r.t.Helper()
	got := r.show(name)
	if got.Score != want {
		r.t.Errorf("day %d: %s has %+v, want the score %v", r.day, name, got.Record, want)
	}
}

func (r *fixture) wantOrder(want string) {
	r.t.Helper()
	got := names(r.List(r.t.Context(), Query{}))
	if got != want {
		r.t.Errorf("day %d: got %q, want %q", r.day, got, want)
	}
}

func (r *fixture) mustCurate() Curation {
	r.t.Helper()
	curation, err := r.Curate(r.t.Context(), false)
	must(r.t, err)
	return curation
}

func names(entries []Entry) string {
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return strings.Join(names, " ")
}
