package rules

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// Report is the result of Check. Problems fail it; warnings do not.
type Report struct {
	Checked  int       `json:"checked"`
	Problems []Finding `json:"problems"`
	Warnings []Finding `json:"warnings"`
}

// Check tries each glob of each rule in a folder on the files of a project.
func Check(ctx context.Context, dir, project string) (Report, error) {
	files, err := projectFiles(ctx, project)
	if err != nil {
		return Report{}, err
	}
	found := list(dir)
	c := checker{project: project, files: files, Report: Report{
		Checked:  len(found.rules),
		Problems: append([]Finding{}, found.unreadable...),
		Warnings: append([]Finding{}, found.misnamed...),
	}}
	for _, path := range found.rules {
		if err := ctx.Err(); err != nil {
			return Report{}, err
		}
		c.check(path)
	}
	return c.Report, nil
}

// projectFiles lists what is tracked, in submodules too, and what is untracked and not ignored.
func projectFiles(ctx context.Context, project string) ([]string, error) {
	tracked, err := git.In(project).Paths(ctx, "ls-files", "-z", "--recurse-submodules")
	if err != nil {
		return nil, err
	}
	untracked, err := git.In(project).Paths(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	return append(tracked, untracked...), err
}

type checker struct {
	Report
	project string
	files   []string
}

func (c *checker) problem(rule, glob, message string) {
	c.Problems = append(c.Problems, Finding{Rule: rule, Glob: glob, Message: message})
}

func (c *checker) warn(rule, glob, message string) {
	c.Warnings = append(c.Warnings, Finding{Rule: rule, Glob: glob, Message: message})
}

func (c *checker) check(path string) {
	rule, err := Read(path)
	if err != nil {
		c.Problems = append(c.Problems, unreadable(path, err))
		return
	}
	for _, accident := range rule.Accidents {
		c.warn(path, "", accident)
	}
	if leaves(c.project, path) {
		c.warn(path, "", linkedOutside)
	}
	if rule.Unparsed != nil {
		c.problem(path, "", "front matter does not parse: "+rule.Unparsed.Error())
	}
	total := 0
	for _, glob := range rule.Globs {
		total = add(total, glob.Count)
	}
	if total > MaxPatterns {
		amount := strconv.Itoa(total)
		if total == math.MaxInt {
			amount = "more than " + amount
		}
		c.problem(path, "", fmt.Sprintf("%s expanded patterns, over %d", amount, MaxPatterns))
	} else if slices.ContainsFunc(rule.Globs, func(glob Glob) bool { return glob.Expanded == nil }) {
		c.problem(path, "", fmt.Sprintf("expanded patterns take over %d MiB", maxExpandedBytes/textfile.MiB))
	}
	for _, glob := range rule.Globs {
		if glob.Expanded != nil && !rule.Always() {
			c.checkGlob(path, rule, glob)
		}
	}
}

func (c *checker) checkGlob(path string, rule Rule, glob Glob) {
	loads := func(file string) bool { _, ok := rule.Match(file); return ok }
	patterns := slices.Clone(glob.Expanded)
	for i := range patterns {
		patterns[i] = strings.TrimPrefix(patterns[i], "!")
	}
	alone := newMatcher(patterns)
	// some reports whether the glob matches a file that exists and passes the test.
	some := func(test func(string) bool) bool {
		return slices.ContainsFunc(c.files, func(file string) bool {
			return alone.match(file) >= 0 && test(file) && textfile.Exists(filepath.Join(c.project, file))
		})
	}
	noFile := func(hint string) {
		c.problem(path, glob.Text, "matches no file")
		if hint != "" {
			c.warn(path, glob.Text, hint)
		}
	}
	switch {
	case !some(func(string) bool { return true }):
		noFile(likelyCause(strings.TrimPrefix(glob.Text, "!")))
	case !glob.negated():
		if !some(loads) {
			noFile("a later ! pattern takes back every file that it matches")
		}
	case !slices.ContainsFunc(rule.Globs, func(other Glob) bool { return !other.negated() }):
		noFile("a ! pattern only takes back files that an earlier pattern matched")
	case !some(func(file string) bool { return !loads(file) }):
		c.warn(path, glob.Text, "has no effect: it must come last, and cannot take back part of a matched folder; match files, as in src/**/*.ts")
	}
	if strings.Contains(glob.Text, "[!") || strings.Contains(glob.Text, "[^") {
		c.warn(path, glob.Text, "Claude Code does not negate a class: [!a] matches ! and a")
	}
}

func (g Glob) negated() bool { return strings.HasPrefix(g.Text, "!") }

// likelyCause names the usual reasons for a glob that looks right and matches nothing.
func likelyCause(glob string) string {
	switch {
	case strings.HasPrefix(glob, "./"):
		return "write / in place of ./"
	case strings.ContainsAny(glob, "“”‘’"):
		return "curly quotes are part of the pattern; use straight ones"
	case strings.Contains(glob, "\n"):
		return "lines of a block are one pattern; write a list"
	case strings.HasPrefix(glob, "[") || strings.Contains(glob, " #"):
		return "with an unquoted pattern, the whole line is read as text; put each pattern in quotes"
	case strings.Contains(glob, "[") && !strings.Contains(glob, `\[`):
		return `[…] matches one character; for brackets in a name, write '\[id\]'`
	case strings.Contains(glob, `\`):
		return "folders are separated by / on every system"
	case strings.Contains(glob, "{") && strings.Contains(glob, ".."):
		return "braces hold no ranges; list each choice"
	}
	return ""
}
