package testreport

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var update = flag.Bool("update", false, "rewrite the files in testdata/want")

// root is where the reports in testdata seem to have been made. They come from the real runners, with this path
// put in and the stack traces shortened. The names of their tests say what each one does.
const root = "/srv/shop"

func fixtures(t testing.TB) []string {
	t.Helper()
	files, _ := filepath.Glob("testdata/files/*")
	stdout, _ := filepath.Glob("testdata/stdout/*")
	if len(files) == 0 || len(stdout) == 0 {
		t.Fatal("no fixtures")
	}
	return append(files, stdout...)
}

func contents(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func asStdout(t testing.TB, text string) Source {
	t.Helper()
	return Source{Root: root, Stdout: write(t, filepath.Join(t.TempDir(), "out.txt"), text)}
}

func asFile(t testing.TB, text string) Source {
	t.Helper()
	return Source{Root: root, Files: []string{write(t, filepath.Join(t.TempDir(), "report.xml"), text)}}
}

// like delivers a text in the way that the fixture was delivered.
func like(t testing.TB, fixture, text string) Source {
	t.Helper()
	if strings.HasPrefix(fixture, "testdata/files/") {
		return asFile(t, text)
	}
	return asStdout(t, text)
}

func mustRead(t testing.TB, src Source) *Report {
	t.Helper()
	report, err := Read(src)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func readFixture(t testing.TB, name string) *Report {
	t.Helper()
	path := "testdata/" + name
	return mustRead(t, like(t, path, contents(t, path)))
}

// listing shows all of a report, and the first line of each message.
func listing(r *Report) string {
	var text strings.Builder
	for _, test := range r.Tests() {
		fmt.Fprintf(&text, "%-7s %s\n        name %q, unit %q, file %q\n",
			test.Outcome, test.ID, test.Name, test.Unit, test.File)
		if line, _, _ := strings.Cut(r.Output(test.ID), "\n"); line != "" {
			fmt.Fprintf(&text, "        output %q\n", line)
		}
	}
	fmt.Fprintf(&text, "unbuilt %q\n", r.Unbuilt())
	return text.String()
}

// summary shows the outcomes, ids and unbuilt units on one line.
func summary(r *Report) string {
	var parts []string
	for _, test := range r.Tests() {
		parts = append(parts, string(test.Outcome)+" "+test.ID)
	}
	for _, unit := range r.Unbuilt() {
		parts = append(parts, "unbuilt "+unit)
	}
	return strings.Join(parts, "; ")
}

func wantPath(fixture string) string { return "testdata/want/" + filepath.Base(fixture) + ".txt" }

func TestReadsWhatEachRunnerWrote(t *testing.T) {
	for _, fixture := range fixtures(t) {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			got := listing(mustRead(t, like(t, fixture, contents(t, fixture))))
			if *update {
				write(t, wantPath(fixture), got)
			}
			if want := contents(t, wantPath(fixture)); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func TestFormOfTheTextDoesNotChangeTheResult(t *testing.T) {
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
			return encoded
		}
	}
	forms := map[string]func(string) string{
		"BOM":             func(text string) string { return "\ufeff" + text },
		"CRLF":            func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16LE":        utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":        utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16 bare":     utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"no last newline": func(text string) string { return strings.TrimRight(text, "\n") },
		"banner":          func(text string) string { return "\n> shop test\n> run\n\nok\n" + text + "\nDone.\n" },
		"twice":           func(text string) string { return text + "\n" + text },
	}
	for _, fixture := range fixtures(t) {
		for name, change := range forms {
			t.Run(filepath.Base(fixture)+"/"+name, func(t *testing.T) {
				got := listing(mustRead(t, like(t, fixture, change(contents(t, fixture)))))
				if want := contents(t, wantPath(fixture)); got != want {
					t.Errorf("got:\n%s\nwant:\n%s", got, want)
				}
			})
		}
	}
}

func TestIDsAreTheSameInAnotherCheckout(t *testing.T) {
	resolved := filepath.Join(t.TempDir(), "real")
	link := filepath.Join(t.TempDir(), "link")
	write(t, filepath.Join(resolved, "README"), "")
	if err := os.Symlink(resolved, link); err != nil {
		t.Fatal(err)
	}
	resolved, _ = filepath.EvalSymlinks(resolved)
	for _, fixture := range fixtures(t) {
		text := contents(t, fixture)
		want := mustRead(t, like(t, fixture, text))
		for _, printed := range []string{link, resolved} {
			src := like(t, fixture, strings.ReplaceAll(text, root, printed))
			src.Root = link
			got := mustRead(t, src)
			if !slices.Equal(got.Tests(), want.Tests()) || !slices.Equal(got.Unbuilt(), want.Unbuilt()) {
				t.Errorf("%s in %s:\n%s\nwant:\n%s", fixture, printed, listing(got), listing(want))
			}
		}
	}
}

func TestReadsTheInstalledGo(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/go.mod", "module shop\n")
	write(t, dir+"/broken/a_test.go", "package broken\nimport \"testing\"\nfunc TestNew(*testing.T) { Missing() }\n")
	write(t, dir+"/cart/a_test.go", `package cart
import ("os"; "testing")
func TestAdds(*testing.T) {}
func TestWaits(t *testing.T) { t.Parallel() }
func TestExits(*testing.T) { os.Exit(1) }
func TestUnreached(*testing.T) {}
`)
	var stdout, stderr bytes.Buffer
	cmd := exec.Command("go", "test", "-json", "./...")
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	if err := cmd.Run(); err == nil {
		t.Fatal("go test passed")
	}
	want := "passed shop/cart.TestAdds; failed shop/cart.TestExits; unbuilt shop/broken"
	if got := summary(mustRead(t, asStdout(t, stdout.String()))); got != want {
		t.Errorf("got %q, want %q\n%s", got, want, &stderr)
	}
}
