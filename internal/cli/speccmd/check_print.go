package speccmd

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/proof/check"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/text/printable"
)

func printCheck(env *command.Env, result check.Result, format string) error {
	if format == "junit" {
		return printJUnit(env, result)
	}
	return env.Print(result, func(p *command.Printer) {
		for _, r := range result.Requirements {
			if format == "github" {
				annotateRequirement(p, r)
			} else {
				printChecked(p, r)
			}
		}
		p.Line("%s", checkSummary(result))
	})
}

func printCheckFix(p *command.Printer, request check.Request) {
	p.Line("fix: mend the code or the test, or else change the requirement with `%s`", cmdline.Spec("amend"))
	if !request.Bisect {
		p.Line("     to find the commit that broke it, add --bisect")
	}
}

func printChecked(p *command.Printer, r check.Requirement) {
	color := command.Red
	switch r.Status {
	case check.Holds:
		color = command.Green
	case check.Untested:
		color = command.Yellow
	default:
	}
	const indent = "          "
	p.Line("%s  %s: %s", p.Paint(color, fmt.Sprintf("%-8s", r.Status)), r.ID, r.Name)
	for _, problem := range r.Problems {
		p.Line("%s%s", indent, problem.Message)
		p.Block(indent+"  ", outputHead(problem))
	}
	for _, remark := range remarksOn(r) {
		p.Line("%s%s", indent, remark)
	}
}

// outputHead returns the first lines of what a failed test printed.
func outputHead(problem check.Problem) string {
	const shown = 6
	lines := strings.Split(strings.TrimSpace(problem.Output), "\n")
	return strings.Join(lists.Map(lines[:min(shown, len(lines))], strings.TrimSpace), "\n")
}

// remarksOn returns what there is to say of a requirement besides its problems.
func remarksOn(r check.Requirement) []string {
	var remarks []string
	if r.Status == check.Untested && r.Exempt != "" {
		remarks = append(remarks, "exempt: "+r.Exempt)
	}
	for _, test := range r.Flaky {
		remarks = append(remarks, test+" is flaky: it passed in one run of two")
	}
	switch {
	case r.Since != "":
		remarks = append(remarks, fmt.Sprintf("since %s %s, by %s", git.Short(r.Since), r.Subject, r.Author))
		if r.Note != "" {
			remarks = append(remarks, r.Note)
		}
	case r.Note != "":
		remarks = append(remarks, "inconclusive: "+r.Note)
	}
	return remarks
}

// detailsOf returns a requirement's problems and the remarks on it, one to a line.
func detailsOf(r check.Requirement) []string {
	return append(lists.Map(r.Problems, func(p check.Problem) string { return p.Message }), remarksOn(r)...)
}

func checkSummary(result check.Result) string {
	if len(result.Requirements) == 0 {
		return "No living requirements to check."
	}
	counts := map[check.Status]int{}
	for _, r := range result.Requirements {
		counts[r.Status]++
	}
	var parts []string
	for _, status := range []check.Status{check.Holds, check.Broken, check.Missing, check.Untested} {
		word := string(status)
		if status == check.Holds && counts[status] > 1 {
			word = "hold"
		}
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[status], word))
		}
	}
	summary := phrase.Count(len(result.Requirements), "requirement")
	if result.Commit != "" {
		summary += " at " + git.Short(result.Commit)
	}
	summary += ": " + strings.Join(parts, ", ") + "."
	if counts[check.Missing] > 0 {
		summary += " A test that a change has renamed is missing until that change is archived."
	}
	if result.Reused {
		summary += " The tests ran earlier, on the same code."
	}
	return summary
}

// annotateRequirement leaves out an untested requirement: a project may have hundreds, and GitHub shows ten of a kind.
func annotateRequirement(p *command.Printer, r check.Requirement) {
	lines := slices.Concat([]string{r.ID + ": " + r.Name}, detailsOf(r), lists.Map(r.Problems, outputHead))
	found := annotation{
		level: "error", file: r.File, line: r.Line, title: r.ID + " " + string(r.Status),
		text: strings.TrimSpace(strings.Join(lines, "\n")),
	}
	if r.Failed() {
		found.print(p)
	} else if len(r.Flaky) > 0 {
		found.level = "warning"
		found.print(p)
	}
}

// The JUnit report has a suite for each capability, and a case for each requirement.
type (
	junitReport struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		junitCounts
		Cases []junitCase `xml:"testcase"`
	}
	junitCounts struct {
		Name     string `xml:"name,attr"`
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
		Errors   int    `xml:"errors,attr"`
		Skipped  int    `xml:"skipped,attr"`
	}
	junitCase struct {
		Name    string       `xml:"name,attr"`
		Class   string       `xml:"classname,attr"`
		File    string       `xml:"file,attr"`
		Line    int          `xml:"line,attr"`
		Failure *junitReason `xml:"failure"`
		Skipped *junitReason `xml:"skipped"`
		Output  string       `xml:"system-out,omitempty"`
	}
	junitReason struct {
		Type    string `xml:"type,attr,omitempty"`
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

func (c *junitCounts) add(r check.Requirement) {
	c.Tests++
	if r.Failed() {
		c.Failures++
	} else if r.Status == check.Untested {
		c.Skipped++
	}
}

func printJUnit(env *command.Env, result check.Result) error {
	report := junitReport{junitCounts: junitCounts{Name: "requirements"}}
	for _, r := range result.Requirements {
		if len(report.Suites) == 0 || report.Suites[len(report.Suites)-1].Name != r.Capability {
			report.Suites = append(report.Suites, junitSuite{junitCounts: junitCounts{Name: r.Capability}})
		}
		suite := &report.Suites[len(report.Suites)-1]
		suite.Cases = append(suite.Cases, junitCaseOf(r))
		suite.add(r)
		report.add(r)
	}
	data, err := xml.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	// The encoder replaces the controls of ASCII, and lets the others and direction overrides through.
	inert := strings.Map(func(r rune) rune {
		if printable.Reorders(r) || (r > '~' && unicode.IsControl(r)) {
			return unicode.ReplacementChar
		}
		return r
	}, string(data))
	_, err = fmt.Fprintf(env.Out, "%s%s\n", xml.Header, inert)
	return err
}

func junitCaseOf(r check.Requirement) junitCase {
	found := junitCase{Name: r.ID + ": " + r.Name, Class: r.Capability, File: r.File, Line: r.Line}
	details := detailsOf(r)
	switch {
	case r.Failed():
		outputs := lists.Map(r.Problems, func(p check.Problem) string { return p.Output })
		text := strings.TrimSpace(strings.Join(append(details, outputs...), "\n"))
		found.Failure = &junitReason{Type: string(r.Status), Message: details[0], Text: text}
	case r.Status == check.Untested:
		found.Skipped = &junitReason{Message: strings.Join(append([]string{string(r.Status)}, details...), "; ")}
	default:
		found.Output = strings.Join(details, "\n")
	}
	return found
}
