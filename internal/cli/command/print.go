package command

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"dotclaude/internal/text/jsonline"
	"dotclaude/internal/text/printable"
	"dotclaude/store"
)

// Print writes a result: the value as one line of JSON under --json, else what text prints.
func (e *Env) Print(value any, text func(p *Printer)) error {
	if e.JSON {
		return e.PrintJSON(value)
	}
	return e.printTo(e.Out, text)
}

// PrintPartial is Print for the result of a command that did something and may still have failed. It returns that
// failure. The value must have the reasons of a refusal, which then stay off stdout.
func (e *Env) PrintPartial(value any, failure error, text func(p *Printer)) error {
	if refused, ok := errors.AsType[*store.Refused](failure); ok {
		failure = PrintedError{refused}
	}
	printErr := e.Print(value, text)
	return errors.Join(failure, printErr)
}

// PrintJSON writes the value as one line of JSON.
func (e *Env) PrintJSON(value any) error {
	return jsonline.Write(e.Out, value)
}

// Notice writes to stderr, and ignores a failure, since there is nowhere left to report it.
func (e *Env) Notice(text func(p *Printer)) { _ = e.printTo(e.Err, text) }

// Warn writes one warning to stderr.
func (e *Env) Warn(message string) {
	e.Notice(func(p *Printer) { p.Line("%s %s", p.Paint(Yellow, "warning:"), message) })
}

// WarnEach writes each of the warnings.
func (e *Env) WarnEach(messages []string) {
	for _, message := range messages {
		e.Warn(message)
	}
}

func (e *Env) printTo(w io.Writer, text func(p *Printer)) error {
	p := &Printer{w: bufio.NewWriter(w), terminal: IsTerminal(w)}
	p.color = p.terminal && e.Getenv("NO_COLOR") == "" && e.Getenv("TERM") != "dumb"
	text(p)
	return p.w.Flush()
}

// Printer writes text for people. It escapes control characters in whatever it is given,
// so stored text can neither steer the terminal nor forge a line.
type Printer struct {
	w               *bufio.Writer
	terminal, color bool
}

// OnTerminal reports whether a person reads the text as it is printed.
func (p *Printer) OnTerminal() bool { return p.terminal }

// Color is an ANSI graphic rendition.
type Color string

// The colours that commands use.
const (
	Bold   Color = "1"
	Dim    Color = "2"
	Red    Color = "31"
	Green  Color = "32"
	Yellow Color = "33"
	Cyan   Color = "36"
)

// Painted is text that is already escaped. Line prints it as it is.
type Painted string

// Paint colours text on a terminal.
func (p *Printer) Paint(color Color, text string) Painted {
	if !p.color {
		return Painted(Escape(text))
	}
	return Painted("\x1b[" + string(color) + "m" + Escape(text) + "\x1b[0m")
}

// Line prints one line. The format is the program's own; the arguments are escaped.
func (p *Printer) Line(format string, args ...any) {
	for i, arg := range args {
		switch arg.(type) {
		case Painted, int, int64, float64, bool:
		default:
			args[i] = Escape(fmt.Sprint(arg))
		}
	}
	fmt.Fprintf(p.w, format+"\n", args...)
}

// Block prints text of several lines, each after the indent.
func (p *Printer) Block(indent, text string) {
	for line := range strings.Lines(strings.TrimRight(text, "\n")) {
		p.Line("%s%s", indent, strings.TrimRight(line, "\r\n"))
	}
}

// Escape writes direction overrides, and control characters other than the tab, as Go does in a string, such as
// \n, \x1b and \u202e.
func Escape(text string) string {
	needsEscape := func(r rune) bool { return (r != '\t' && unicode.IsControl(r)) || printable.Reorders(r) }
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if needsEscape(r) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
