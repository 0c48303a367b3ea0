//go:build browser

package board

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"dotclaude/internal/agent/usage"
)

// browser is Chromium with one tab. Any error or warning on its console fails the test.
type browser struct {
	*testing.T
	ctx context.Context
	// binary is dotclaude as it ships.
	binary string
	// home is the empty home folder of its processes.
	home string

	mutex    sync.Mutex
	problems []string
}

func newBrowser(t *testing.T) *browser {
	b := &browser{T: t, binary: filepath.Join(t.TempDir(), "dotclaude"), home: t.TempDir()}
	output, err := exec.Command("go", "build", "-o", b.binary, "dotclaude/cmd/dotclaude").CombinedOutput()
	if err != nil {
		t.Fatalf("build: %v\n%s", err, output)
	}
	// The browser can reach no name, so it talks to nothing but the board.
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.NoSandbox,
		chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	b.ctx = ctx
	console := chromedp.Console(ctx)
	go func() {
		for message, err := range console {
			if err != nil {
				return
			}
			b.mutex.Lock()
			b.problems = append(b.problems, message.String())
			b.mutex.Unlock()
		}
	}()
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func (b *browser) eval(expression string) string {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return value
}

func (b *browser) expect(expression, want string) {
	b.Helper()
	got := b.eval(expression)
	if got != want {
		b.Errorf("on %s, %s is %q, want %q", b.eval("location"), expression, got, want)
	}
}

func (b *browser) await(expression string) {
	b.Helper()
	// An evaluation fails while the browser is between two pages, or has not parsed the element yet.
	var err error
	if !eventually(func() (isTrue bool) {
		isTrue, err = chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		return err == nil && isTrue
	}) {
		b.Fatalf("never true: %s (%v)\n%s", expression, err, b.text())
	}
}

func (b *browser) text() string { return b.eval("document.querySelector('main').textContent") }

// console returns what the console has shown since the last call.
func (b *browser) console() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	shown := strings.Join(b.problems, "\n")
	b.problems = nil
	return shown
}

func (b *browser) checkConsole() {
	b.Helper()
	shown := b.console()
	if shown != "" {
		b.Errorf("the console of %s shows:\n%s", b.eval("location"), shown)
	}
}

// open shows a page, and waits until it has asked the board for news once.
func (b *browser) open(url string) {
	b.Helper()
	b.do(chromedp.Navigate(url))
	if strings.HasPrefix(url, "http") {
		b.await("document.getElementById('link').textContent == 'Live'")
	}
}

// command prepares a process that finds dotclaude on its PATH, and none of the user's settings.
func (b *browser) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(),
		"HOME="+b.home, "CLAUDE_CONFIG_DIR=", "CLAUDE_PROJECT_DIR=", "CLAUDECODE=", usage.CapVariable+"=",
		"PATH="+filepath.Dir(b.binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cmd
}

// server is a process of `dotclaude board`.
type server struct {
	*os.Process
	url  string
	stop func()
}

// serve runs `dotclaude board` until the test ends or stop is called.
func (b *browser) serve(p *project) (url string, stop func()) {
	b.Helper()
	started := b.serveOn(p, "0")
	return started.url, started.stop
}

func (b *browser) serveOn(p *project, port string) server {
	b.Helper()
	cmd := b.command(b.binary, "-C", p.dir, "board", "--port", port, "--json")
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	p.must(err)
	p.must(cmd.Start())
	stop := sync.OnceFunc(func() {
		p.must(cmd.Process.Signal(syscall.SIGCONT))
		p.must(cmd.Process.Signal(os.Interrupt))
		p.must(cmd.Wait())
	})
	p.Cleanup(stop)
	var started struct{ URL string }
	p.must(json.NewDecoder(bufio.NewReader(out)).Decode(&started))
	return server{Process: cmd.Process, url: strings.TrimSuffix(started.URL, "/"), stop: stop}
}

// move runs a command in a process of its own.
func (b *browser) move(p *project, args ...string) {
	b.Helper()
	output, err := b.command(b.binary, append([]string{"-C", p.dir, "spec"}, args...)...).CombinedOutput()
	if err != nil {
		b.Fatalf("%v: %v\n%s", args, err, output)
	}
}

// unreadableGraphText finds each text in a graph that leaves its box, or is less than 11 pixels high.
const unreadableGraphText = `[...document.querySelectorAll('.node text')].filter(text => {
	const inner = text.getBoundingClientRect(), outer = text.parentNode.querySelector('rect').getBoundingClientRect();
	return inner.width && (inner.left < outer.left || inner.right > outer.right || inner.height < 11);
}).map(text => text.textContent)`

// look checks the page light and dark, wide and narrow. With DOTCLAUDE_SCREENSHOTS set to a folder, it saves each.
func (b *browser) look(name string) {
	b.Helper()
	backgrounds := map[string]string{"light": "rgb(246, 246, 244)", "dark": "rgb(18, 19, 22)"}
	screenshots := os.Getenv("DOTCLAUDE_SCREENSHOTS")
	sizes := map[int64]string{375: "narrow", 1280: "wide"}
	for _, width := range []int64{375, 1280} {
		for _, scheme := range []string{"dark", "light"} {
			b.do(chromedp.EmulateViewport(width, 800))
			b.preferColorScheme(scheme)
			b.expect("getComputedStyle(document.body).backgroundColor", backgrounds[scheme])
			b.expect("document.documentElement.scrollWidth - document.documentElement.clientWidth", "0")
			b.expect(unreadableGraphText, "")
			if screenshots != "" {
				b.screenshot(filepath.Join(screenshots, fmt.Sprintf("%s-%s-%s.png", name, scheme, sizes[width])), width)
			}
		}
	}
	b.checkConsole()
}

func (b *browser) preferColorScheme(scheme string) {
	b.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	if err != nil {
		b.Fatal(err)
	}
}

func (b *browser) screenshot(file string, width int64) {
	// Twice, since a graph's box grows with the window.
	for range 2 {
		height, err := strconv.ParseInt(b.eval("Math.min(document.documentElement.scrollHeight, 12000)"), 10, 64)
		if err != nil {
			b.Fatal(err)
		}
		b.do(chromedp.EmulateViewport(width, height))
	}
	picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	if err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(file, picture, 0o666); err != nil {
		b.Fatal(err)
	}
}
