package integration

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheGuideIsRealOutput(t *testing.T) {
	reader := newReader(t)
	for _, typed := range exchanges(t, "docs/guide.md") {
		reader.follow(typed)
	}
}

// The README shows the guide's project. What the guide does by hand stands in for the skill in the chat.
func TestTheShortPathInTheReadmeIsRealOutput(t *testing.T) {
	const skill = "/dotclaude:specify login Lock an account after five wrong passwords"
	reader := newReader(t)
	reader.mustRun("cp -R docs/example ~/shop && cd ~/shop")
	reader.mustRun("git init -q -b main && git add -A && git commit -qm first")
	for _, typed := range exchanges(t, "README.md") {
		if !strings.HasPrefix(typed.command, skill) {
			reader.follow(typed)
			continue
		}
		reader.mustRun(`set -e
			dotclaude spec specify login --size trivial --verify 'go test ./...'
			file=.dotclaude/spec/changes/login/change.md
			text=$(sed 's/Name the behaviour/Lockout/; s/^\[NEEDS.*/Five wrong passwords MUST lock an account./' $file)
			echo "$text" > $file
			dotclaude spec specify login
			echo 'run: {host: command, command: ./agent.sh}' >> .dotclaude/config.yaml`)
	}
}

func TestAPageMatchesOnlyTheOutputThatItShows(t *testing.T) {
	cases := []struct {
		shown, printed string
		want           bool
	}{
		{"at 0123456789ab", "at ba9876543210\n", true},
		{"09:00:00 P1 merged", "23:59:59 P1 merged\n", true},
		{"one\n...\nfour", "one\ntwo\nthree\nfour\n", true},
		{"one", "running the tests with the work (3s so far)\none\n", true},
		{"one", "one\ntwo\n", false},
		{"one\n...\nfour", "four\none\n", false},
		{"1 holds", "2 holds\n", false},
		{"", "warning\n", false},
	}
	for _, c := range cases {
		if got := matches(c.shown, c.printed); got != c.want {
			t.Errorf("%q against %q: got %t", c.shown, c.printed, got)
		}
	}
}

// exchange is a command in a `console` block of the manual, and the output that is shown below it.
type exchange struct {
	command string
	output  string
	// mayFail is true if the page shows a refusal, or asks for the exit code next.
	mayFail bool
}

// exchanges returns those of a page. A command follows the shell's prompt `$ `, or the chat's `> `, and goes on in the
// next line after a backslash.
func exchanges(t *testing.T, page string) []exchange {
	consoleBlock := regexp.MustCompile("(?s)```console(\n.*?)\n```")
	prompt := regexp.MustCompile(`\n[$>] `)
	var found []exchange
	for _, block := range consoleBlock.FindAllStringSubmatch(document(t, page), -1) {
		for _, text := range prompt.Split(block[1], -1)[1:] {
			command, output, _ := strings.Cut(strings.ReplaceAll(text, "\\\n", ""), "\n")
			if command == "echo $?" {
				found[len(found)-1].mayFail = true
			}
			found = append(found, exchange{command, output, strings.HasPrefix(output, "refused (")})
		}
	}
	if len(found) == 0 {
		t.Fatalf("%s has no commands", page)
	}
	return found
}

// reader is someone who types the manual's commands. The folder and the exit code last from one to the next.
type reader struct {
	t        *testing.T
	env      []string
	home     string
	dir      string
	exitCode int
}

// newReader returns one who has an empty home and Go, and is in a folder with docs/example.
func newReader(t *testing.T) *reader {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "docs", "example"), os.DirFS("../docs/example")); err != nil {
		t.Fatal(err)
	}
	env := isolated(t, home)
	goEnv, err := goEnvironment(strings.TrimPrefix(env[0], "PATH="))
	if err != nil {
		t.Fatal(err)
	}
	env = append(env, goEnv...)
	env = append(env, "GIT_AUTHOR_NAME=dev", "GIT_COMMITTER_NAME=dev")
	return &reader{t: t, env: env, home: home, dir: dir}
}

// run returns what the command printed, with the home as the manual spells it.
func (r *reader) run(command string) string {
	r.t.Helper()
	lastDir := filepath.Join(r.t.TempDir(), "dir")
	script := fmt.Sprintf("trap 'pwd > \"$0\"' EXIT; (exit %d); %s", r.exitCode, command)
	shell := exec.Command("sh", "-c", script, lastDir)
	shell.Dir = r.dir
	shell.Env = r.env
	output, err := shell.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		r.t.Fatal(err)
	}
	dir, err := os.ReadFile(lastDir)
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", command, err, output)
	}
	r.dir = strings.TrimSpace(string(dir))
	r.exitCode = shell.ProcessState.ExitCode()
	return strings.ReplaceAll(string(output), r.home, "/home/dev")
}

func (r *reader) mustRun(command string) {
	r.t.Helper()
	output := r.run(command)
	if r.exitCode != 0 {
		r.t.Fatalf("%s exited with %d:\n%s", command, r.exitCode, output)
	}
}

func (r *reader) follow(typed exchange) {
	r.t.Helper()
	printed := r.run(typed.command)
	if !matches(typed.output, printed) {
		r.t.Fatalf("%s printed\n%s\nand the page has\n%s", typed.command, printed, typed.output)
	}
	if r.exitCode != 0 && !typed.mayFail {
		r.t.Fatalf("%s exited with %d, and the page does not say so", typed.command, r.exitCode)
	}
}

// matches reports whether a page shows what was printed, but for commit ids, dates, times and the lines that only a
// slow machine prints. On the page, a line `...` stands for one or more lines.
func matches(shown, printed string) bool {
	progress := regexp.MustCompile(`(?m)^.*running the tests .* so far\)\n`)
	varying := regexp.MustCompile(`\b[0-9a-f]{12}\b|\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d|\d{8}-\d{6}\.\d{3}`)
	stable := func(text string) string { return varying.ReplaceAllString(strings.TrimSpace(text), "#") + "\n" }

	var pattern strings.Builder
	for line := range strings.Lines(stable(shown)) {
		if line == "...\n" {
			pattern.WriteString(`(?:.*\n)+`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line))
		}
	}
	return regexp.MustCompile("^" + pattern.String() + "$").MatchString(stable(progress.ReplaceAllString(printed, "")))
}
