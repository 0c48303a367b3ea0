package rules

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/input"
)

// CheckRequest says what to check. Its paths are absolute.
type CheckRequest struct {
	// WorkDir is the caller's folder, from which the defaults are found.
	WorkDir string
	// Rules is the folder of rules. The default is that of the project at WorkDir.
	Rules string
	// Project is where the patterns start. The default is the project that Rules is in, or else that at WorkDir.
	Project string
}

// Report is the result of Check. Problems fail it; warnings do not.
type Report struct {
	Checked  int       `json:"checked"`
	Problems []Finding `json:"problems"`
	Warnings []Finding `json:"warnings"`
}

// Check tries each glob of each rule in a folder on the files of a project.
// A folder that is missing, or a project that is in no repository, is an *input.Error.
func Check(ctx context.Context, getenv func(string) string, request CheckRequest) (Report, error) {
	dir, project := request.folders(getenv)
	for _, folder := range []string{dir, project} {
		if !textfile.IsDir(folder) {
			return Report{}, input.Errorf("%s: no such folder", folder)
		}
	}
	if _, err := git.Locate(project); err != nil {
		return Report{}, input.Errorf("%v", err)
	}
	files, err := projectFiles(ctx, project)
	if err != nil {
		return Report{}, err
	}
	found := list(dir)
	c := checker{project: project, files: files}
	c.Checked = len(found.rules)
	// The lists are never nil, so that they are [] in JSON.
	c.Problems = append([]Finding{}, found.unreadable...)
	c.Warnings = append([]Finding{}, found.misnamed...)
	for _, path := range found.rules {
		if err := ctx.Err(); err != nil {
			return Report{}, err
		}
		c.checkRule(path)
	}
	return c.Report, nil
}

// folders returns the rules folder and the project, with the defaults filled in.
func (r CheckRequest) folders(getenv func(string) string) (dir, project string) {
	project = hostdir.Project(getenv, r.WorkDir)
	dir = Dir(project)
	if r.Rules != "" {
		dir = filepath.Clean(r.Rules)
		if owner, ok := projectOf(getenv, dir); ok {
			project = owner
		}
	}
	if r.Project != "" {
		project = textfile.RealPath(r.Project)
	}
	return dir, project
}

// projectOf returns the project whose .claude/rules the folder is. The user's own rules belong to no project.
func projectOf(getenv func(string) string, dir string) (project string, ok bool) {
	claudeDir := filepath.Dir(dir)
	project = filepath.Dir(claudeDir)
	config, _ := hostdir.Config(getenv) // with no such folder, these rules are not the user's
	if Dir(project) != dir || claudeDir == config {
		return "", false
	}
	if _, err := git.Locate(project); err != nil {
		return "", false
	}
	return textfile.RealPath(project), true
}

// projectFiles lists what is tracked, in submodules too, and what is untracked and not ignored.
func projectFiles(ctx context.Context, project string) ([]string, error) {
	tracked, err := git.In(project).Paths(ctx, "ls-files", "-z", "--recurse-submodules")
	if err != nil {
		return nil, err
	}
	untracked, err := git.In(project).Paths(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	return append(tracked, untracked...), nil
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

func (c *checker) checkRule(path string) {
	rule, err := Read(path)
	if err != nil {
		c.Problems = append(c.Problems, unreadable(path, err))
		return
	}
	for _, accident := range rule.Accidents {
		c.warn(path, "", accident)
	}
	if linksOutside(c.project, path) {
		c.warn(path, "", linkedOutside)
	}
	if rule.Unparsed != nil {
		c.problem(path, "", "front matter does not parse: "+rule.Unparsed.Error())
	}
	c.checkBudget(path, rule)
	if rule.Always() {
		return
	}
	for _, glob := range rule.Globs {
		if glob.Expanded != nil {
			c.checkGlob(path, rule, glob)
		}
	}
}

// checkBudget reports a rule whose braces expand to more than Claude Code allows.
func (c *checker) checkBudget(path string, rule Rule) {
	total := 0
	for _, glob := range rule.Globs {
		total = saturatingAdd(total, glob.Count)
	}
	switch {
	case total == math.MaxInt:
		c.problem(path, "", fmt.Sprintf("more than %d expanded patterns, over %d", total, MaxPatterns))
	case total > MaxPatterns:
		c.problem(path, "", fmt.Sprintf("%d expanded patterns, over %d", total, MaxPatterns))
	case slices.ContainsFunc(rule.Globs, func(glob Glob) bool { return glob.Expanded == nil }):
		c.problem(path, "", fmt.Sprintf("expanded patterns take over %d MiB", maxExpandedBytes/textfile.MiB))
	}
}

func (c *checker) checkGlob(path string, rule Rule, glob Glob) {
	// The glob by itself and without its !, which finds the files that it is about.
	alone := newMatcher(lists.Map(glob.Expanded, withoutNegation))
	anyFile := func(string) bool { return true }
	isLoaded := func(file string) bool {
		_, ok := rule.Match(file)
		return ok
	}
	isNotLoaded := func(file string) bool { return !isLoaded(file) }
	allNegated := !slices.ContainsFunc(rule.Globs, func(other Glob) bool { return !other.negated() })

	switch {
	case !c.matchesFile(alone, anyFile):
		c.matchesNothing(path, glob, likelyCause(withoutNegation(glob.Text)))
	case !glob.negated():
		if !c.matchesFile(alone, isLoaded) {
			c.matchesNothing(path, glob, "a later ! pattern takes back every file that it matches")
		}
	case allNegated:
		c.matchesNothing(path, glob, "a ! pattern only takes back files that an earlier pattern matched")
	case !c.matchesFile(alone, isNotLoaded):
		c.warn(path, glob.Text, "has no effect: it must come last, and cannot take back part of a matched folder; "+
			"match files, as in src/**/*.ts")
	}
	if strings.Contains(glob.Text, "[!") || strings.Contains(glob.Text, "[^") {
		c.warn(path, glob.Text, "Claude Code does not negate a class: [!a] matches ! and a")
	}
}

// matchesFile reports whether the matcher matches a file of the project that passes the test and exists.
func (c *checker) matchesFile(m matcher, test func(file string) bool) bool {
	for _, file := range c.files {
		if m.match(file) >= 0 && test(file) && textfile.Exists(filepath.Join(c.project, file)) {
			return true
		}
	}
	return false
}

// matchesNothing reports a glob that loads its rule for no file. The hint may be empty.
func (c *checker) matchesNothing(path string, glob Glob, hint string) {
	c.problem(path, glob.Text, "matches no file")
	if hint != "" {
		c.warn(path, glob.Text, hint)
	}
}

func withoutNegation(pattern string) string { return strings.TrimPrefix(pattern, "!") }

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
