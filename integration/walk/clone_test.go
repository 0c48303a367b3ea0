package walk

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"dotclaude/internal/cli"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/sys/shell"
)

// clone is one person's main checkout.
type clone struct {
	*team
	name, dir string
	// unsynced says that a pull may have brought events which the store lacks.
	unsynced bool
	// agents are those at work.
	agents []agent
}

// outcome is how a command ended.
type outcome struct {
	output string
	exit   int
	// events are those that it recorded.
	events []event
}

var (
	refusalCode   = regexp.MustCompile(`refused \(([a-z-]+)\)`)
	forkOfPackage = regexp.MustCompile(`fork in \S+ P\d`)
)

// code returns that of the first refusal, or "".
func (o outcome) code() string { return submatch(refusalCode, o.output) }

// submatch returns what the pattern's first group matches, or "".
func submatch(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

func (c *clone) fatalf(format string, args ...any) {
	c.t.Helper()
	c.t.Fatalf("in "+c.name+": "+format, args...)
}

func (c *clone) check(err error) {
	c.t.Helper()
	if err != nil {
		c.fatalf("%v", err)
	}
}

// execute runs a program in the main checkout.
func (c *clone) execute(program string, args ...string) outcome {
	cmd := exec.Command(program, args...)
	cmd.Dir = c.dir
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		c.check(err)
	}
	return outcome{output: string(output), exit: cmd.ProcessState.ExitCode()}
}

var indentation = regexp.MustCompile(`\n\t+`)

// trySh runs a script, and puts it in the transcript.
func (c *clone) trySh(script string) outcome {
	result := c.execute("sh", "-ec", script)
	c.logf("%s$ %s", c.name, indentation.ReplaceAllString(script, "\n   "))
	for line := range strings.Lines(result.output) {
		c.logf("    > %s", strings.TrimSuffix(line, "\n"))
	}
	return result
}

func (c *clone) sh(script string) {
	c.t.Helper()
	result := c.trySh(script)
	if result.exit != 0 {
		c.fatalf("%s: exit %d\n%s", script, result.exit, result.output)
	}
}

// shIn runs a script in one of the clone's checkouts.
func (c *clone) shIn(dir, script string) {
	c.t.Helper()
	if dir != c.dir {
		script = "cd " + shell.Quote(dir) + "\n\t" + script
	}
	c.sh(script)
}

// git asks git a question.
func (c *clone) git(args ...string) string {
	c.t.Helper()
	result := c.execute("git", args...)
	if result.exit != 0 {
		c.fatalf("git %v: %s", args, result.output)
	}
	return strings.TrimSpace(result.output)
}

// move runs a dotclaude command line through sh, and checks what it recorded. A gate may refuse it.
func (c *clone) move(line string) outcome {
	c.t.Helper()
	c.seen.add("command")
	before := c.beforeMove(line)
	result := c.trySh(line)
	if result.exit != 0 && result.code() == "" {
		c.fatalf("%s failed, and not by a refusal:\n%s", line, result.output)
	}
	if line == "dotclaude sync" {
		c.unsynced = false
		if forkOfPackage.MatchString(result.output) {
			c.seen.add("fork of a package")
		}
	}
	result.events = c.newEvents()
	for _, event := range result.events {
		c.witness(event, before)
	}
	if len(result.events) > 0 && !c.unsynced {
		c.checkRebuilt(result.events[0].change)
	}
	return result
}

func (c *clone) mustMove(line string) {
	c.t.Helper()
	result := c.move(line)
	if result.exit != 0 {
		c.fatalf("%s was refused:\n%s", line, result.output)
	}
}

func (c *clone) wantRefusal(line, code string) {
	c.t.Helper()
	if result := c.move(line); result.code() != code {
		c.fatalf("%s should be refused as %s, and printed:\n%s", line, code, result.output)
	}
}

// tryRead runs a command that only reads in this process, which saves starting one.
func (c *clone) tryRead(args ...string) outcome {
	var stdout, stderr bytes.Buffer
	env := &command.Env{
		In: strings.NewReader(""), Out: &stdout, Err: &stderr, Getenv: os.Getenv, Now: time.Now, Dir: c.dir,
	}
	if exit := cli.Run(c.t.Context(), env, args); exit != 0 {
		return outcome{output: stderr.String(), exit: exit}
	}
	return outcome{output: stdout.String()}
}

func (c *clone) read(args ...string) string {
	c.t.Helper()
	result := c.tryRead(args...)
	if result.exit != 0 {
		c.fatalf("%v: exit %d\n%s", args, result.exit, result.output)
	}
	return result.output
}

func (c *clone) readJSON(into any, args ...string) {
	c.t.Helper()
	c.check(json.Unmarshal([]byte(c.read(append(args, "--json")...)), into))
}

// changes returns the ids of the changes that an SQL condition picks.
func (c *clone) changes(condition string) []string {
	return strings.Fields(c.read("sql", "--csv", "SELECT id FROM v_changes WHERE "+condition+" ORDER BY id"))[1:]
}

func (c *clone) openChanges() []string { return c.changes("state NOT IN ('archived', 'canceled')") }

// text returns a file of the main checkout, or "" if there is none.
func (c *clone) text(file string) string {
	data, err := os.ReadFile(filepath.Join(c.dir, file))
	if !errors.Is(err, os.ErrNotExist) {
		c.check(err)
	}
	return string(data)
}

func (c *clone) write(file, text string) {
	path := filepath.Join(c.dir, file)
	c.check(os.MkdirAll(filepath.Dir(path), 0o777))
	c.check(os.WriteFile(path, []byte(text), 0o666))
}

// glob returns the files of the main checkout that match, relative to it.
func (c *clone) glob(pattern string) []string {
	files, err := fs.Glob(os.DirFS(c.dir), pattern)
	c.check(err)
	return files
}
