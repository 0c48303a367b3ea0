package openspec

import (
	"fmt"
	"strings"

	"dotclaude/internal/sys/textfile"
)

// finding is an entry of the report.
type finding struct {
	textfile.Fault
	// lost says that its subject is not carried over.
	lost bool
	// question is for a person to settle, where a living spec could end up with a doubled, older or thinner text.
	question string
}

// skipped returns the finding of something that is not carried over.
func skipped(file string, line int, format string, args ...any) finding {
	f := noted(file, line, format, args...)
	f.lost = true
	return f
}

// noted returns the finding of something that is carried over in another form, or needs a look.
func noted(file string, line int, format string, args ...any) finding {
	return finding{Fault: textfile.Fault{File: file, Line: line, Cause: fmt.Sprintf(format, args...)}}
}

// asking returns the finding with a question.
func (f finding) asking(format string, args ...any) finding {
	f.question = fmt.Sprintf(format, args...)
	return f
}

// openQuestion writes the finding as the mark at which the gate stops.
func (f finding) openQuestion() string {
	place := f.File
	if f.Line > 0 {
		place = fmt.Sprintf("%s:%d", f.File, f.Line)
	}
	text := fmt.Sprintf("[NEEDS CLARIFICATION: %s See %s: %s]", f.question, place, f.Cause)
	return strings.Join(strings.Fields(text), " ")
}

// enter puts a finding in the report.
func (p *plan) enter(f finding) {
	if f.lost {
		p.Skipped = append(p.Skipped, f.Fault)
	} else {
		p.Notes = append(p.Notes, f.Fault)
	}
}

// enterAsked puts a finding in the report, and returns its open question for a file.
func (p *plan) enterAsked(f finding) string {
	question := f.openQuestion()
	f.Cause += " (open question)"
	p.enter(f)
	p.Questions++
	return question
}

func (p *plan) skip(file string, line int, format string, args ...any) {
	p.enter(skipped(file, line, format, args...))
}

func (p *plan) note(file string, line int, format string, args ...any) {
	p.enter(noted(file, line, format, args...))
}

// report puts a finding in the report, and its question in the draft. An archived change is asked nothing.
func (c *change) report(f finding) {
	if f.question == "" || c.archived {
		c.enter(f)
		return
	}
	c.questions = append(c.questions, c.enterAsked(f))
}

// importSection returns the section that ends a file with the import's remarks and questions, or "" if there are none.
func importSection(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n## From the import\n\n- " + strings.Join(items, "\n- ") + "\n"
}
