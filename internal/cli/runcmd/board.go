package runcmd

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/runner"
	"dotclaude/internal/view/report"
	"dotclaude/store"
)

// What a terminal is told. With wrapping off, it cuts a long line at its edge, so that each row takes one line.
const (
	eraseBelow = "\r\x1b[J"
	wrapOff    = "\x1b[?7l"
	wrapOn     = "\x1b[?7h"
)

// board keeps a live line for each package at the foot of a terminal. What went wrong scrolls by above it.
type board struct {
	mu   sync.Mutex
	env  *command.Env
	rows []*row
	// drawn is how many lines are on the screen.
	drawn  int
	closed chan struct{}
}

// row is where one package stands.
type row struct {
	pkg     string
	state   store.State
	attempt int
	cost    runner.Cost
	// step is under way, since the time began. Between steps it is empty, and note says what is awaited.
	step, note string
	began      time.Time
	// spent is the time of the steps that have ended.
	spent time.Duration
}

func openBoard(env *command.Env) *board {
	b := &board{env: env, closed: make(chan struct{})}
	go func() {
		for {
			select {
			case <-b.closed:
				return
			case <-time.After(time.Second):
				b.redraw(func() {})
			}
		}
	}()
	return b
}

// close leaves the last picture on the screen.
func (b *board) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	close(b.closed)
}

func (b *board) observe(event runner.Event) {
	b.redraw(func() {
		if event.Kind == runner.Notice {
			b.env.Warn(noticeLine(event))
			return
		}
		if event.Package == "" || event.Failed {
			b.print(func(p *command.Printer) {
				printEvent(p, event)
				if event.Log != "" {
					p.Line("  log: %s", event.Log)
				}
			})
		}
		if event.Package != "" {
			b.rowOf(event.Package).take(event)
		}
	})
}

func (b *board) print(text func(p *command.Printer)) {
	_ = b.env.Print(nil, text) // the agents must not be ended because their audience has gone
}

func (b *board) rowOf(pkg string) *row {
	i := slices.IndexFunc(b.rows, func(r *row) bool { return r.pkg == pkg })
	if i < 0 {
		i = len(b.rows)
		b.rows = append(b.rows, &row{pkg: pkg})
	}
	return b.rows[i]
}

func (r *row) take(event runner.Event) {
	r.cost = r.cost.Plus(event.Cost)
	if event.State != "" {
		r.state = event.State
	}
	if event.Attempt > 0 {
		r.attempt = event.Attempt
	}
	if r.step != "" {
		r.spent += event.At.Sub(r.began)
	}
	r.step, r.note = "", ""
	switch event.Kind {
	case runner.Started:
		r.step = event.Step
		r.began = event.At
		if event.Attempt > 0 {
			r.state = store.StateDoing
		}
	case runner.Waiting:
		r.note = waitText(event)
	default:
	}
}

// redraw takes the rows off the screen, calls between, and draws them again.
func (b *board) redraw(between func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	select {
	case <-b.closed:
		return
	default:
	}
	if b.drawn > 0 {
		fmt.Fprintf(b.env.Out, "\x1b[%dA%s", b.drawn, eraseBelow)
	}
	between()
	shown, hidden := b.fitting()
	b.drawn = len(shown) + min(hidden, 1)
	width := 0
	for _, r := range shown {
		width = max(width, len(r.pkg))
	}
	b.print(func(p *command.Printer) {
		for _, r := range shown {
			name := p.Paint(command.Bold, fmt.Sprintf("%-*s", width, r.pkg))
			p.Line(wrapOff+"%s  %s"+wrapOn, name, r.text(b.env.Now()))
		}
		if hidden > 0 {
			p.Line(wrapOff+"and %d more"+wrapOn, hidden)
		}
	})
}

// fitting returns the rows that the screen has room for, and how many others there are. Those at work come first.
func (b *board) fitting() (shown []*row, hidden int) {
	height := 0
	if file, ok := b.env.Out.(*os.File); ok {
		_, height, _ = term.GetSize(int(file.Fd())) // one that does not say gets all rows
	}
	room := max(height-2, 1)
	if height == 0 || len(b.rows) <= room {
		return b.rows, 0
	}
	shown = slices.SortedStableFunc(slices.Values(b.rows), func(a, b *row) int { return a.rank() - b.rank() })
	return shown[:room], len(shown) - room
}

func (r *row) rank() int {
	switch {
	case r.step != "":
		return 0
	case r.state == store.StateDone:
		return 2
	}
	return 1
}

func (r *row) text(now time.Time) string {
	step, spent := string(r.state), r.spent
	if r.step != "" {
		step = r.step
		spent += now.Sub(r.began)
	}
	var clock, attempt string
	if spent > 0 {
		clock = report.Duration(spent.Seconds())
	}
	if r.attempt > 0 {
		attempt = fmt.Sprint("attempt ", r.attempt)
	}
	return strings.TrimRight(fmt.Sprintf("%-11s  %7s  %-9s  %s", step, clock, attempt,
		strings.TrimSpace(costText(r.cost)+"  "+r.note)), " ")
}
