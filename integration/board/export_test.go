package board

import (
	"context"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"dotclaude/internal/cli"
	"dotclaude/internal/sys/textfile"
)

func (p *project) pipe(name string) string {
	path := filepath.Join(p.dir, name)
	p.must(syscall.Mkfifo(path, 0o600))
	p.Cleanup(func() {
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
			p.Errorf("%s is no longer a named pipe", name)
		}
	})
	return path
}

func TestAnExportIsWrittenIntoANamedPipe(t *testing.T) {
	p := planned(t)
	pipe := p.pipe("pipe")
	read := make(chan []byte)
	go func() {
		data, _ := os.ReadFile(pipe)
		read <- data
	}()
	has(t, p.exits(0, "board", "--export", "pipe"), "Wrote pipe")
	has(t, string(<-read), "<!doctype html>", "Lock accounts", "</html>")

	// Ctrl-C ends the wait for a reader.
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	has(t, fmt.Sprint(textfile.Output(ctx, pipe, []byte("late"))), "canceled")
	_, err := os.ReadFile(pipe) // lets the writer go
	p.must(err)
}

func TestAnExportToStdoutByNameIsThePageAlone(t *testing.T) {
	p := planned(t)
	p.write("out", "earlier\n")
	out, err := os.OpenFile(filepath.Join(p.dir, "out"), os.O_WRONLY|os.O_APPEND, 0)
	p.must(err)
	defer out.Close()
	env := p.env()
	env.Out = out
	if code := cli.Run(t.Context(), env, []string{"board", "--export", fmt.Sprint("/dev/fd/", out.Fd())}); code != 0 {
		t.Fatalf("exit %d: %s", code, env.Err)
	}
	written, err := os.ReadFile(out.Name())
	p.must(err)
	has(t, string(written), "earlier\n<!doctype html>")
	lacks(t, string(written), "Wrote")
}

func TestNoCommandReplacesANamedPipeOrTakesAFlagForAPath(t *testing.T) {
	p := planned(t)
	p.variables = map[string]string{"HOME": t.TempDir(), "CLAUDE_CONFIG_DIR": t.TempDir()}
	pipe := p.pipe("pipe")
	has(t, p.exits(1, "backup", "pipe"), "choose another name")
	has(t, p.exits(1, "install", "--dir", "pipe"), "not a directory")
	has(t, fmt.Sprint(textfile.Replace(pipe, nil)), "put a regular file in its place")

	has(t, p.exits(2, "board", "--export", "--open"), "--export", "it needs a path", "./--open")
	has(t, p.exits(2, "install", "--dir", "--remove"), "--dir", "it needs a path")
	p.exits(2, "backup", "--open")
	if stray, _ := filepath.Glob(filepath.Join(p.dir, "-*")); len(stray) > 0 {
		t.Errorf("it wrote %s", stray)
	}
	has(t, p.exits(0, "board", "--export", "./--open"), "Wrote ./--open")
}

func TestAnExportHasEveryFindingInFull(t *testing.T) {
	long := strings.Repeat("Long. ", 60) + "End."
	findings := []string{"The count is off by one.", "A lock never ends.", long, "Last."}
	for _, count := range []int{2, 4} {
		p := planned(t)
		p.spec("implement", "login/P1")
		p.verify("login/P1", "lock", "ok")
		reject := []string{"review", "login/P1", "reject", "--decision", "fix-code"}
		for _, finding := range findings[:count] {
			reject = append(reject, "--finding", finding)
		}
		p.spec(reject...)
		has(t, html.UnescapeString(p.exits(0, "board", "--export", "-")), findings[:count]...)
	}
}
