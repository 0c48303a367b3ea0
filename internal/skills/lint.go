package skills

import (
	"os"
	"path/filepath"

	"dotclaude/internal/sys/textfile"
)

// Severity is Error for a breach of the specification, and Warning for its advice and for likely mistakes.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one breach of a rule.
type Finding struct {
	textfile.Fault
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
}

// Report is the result of a lint run.
type Report struct {
	Skills   int       `json:"skills"`
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
	Findings []Finding `json:"findings"`
}

// Lint checks skills against the Agent Skills specification. A target is a skill's name, or the path
// of a skill's file, of its folder or of a folder of skills. With none, it checks all that are discovered.
func Lint(places Places, targets ...string) (Report, error) {
	var catalog Catalog
	if len(targets) == 0 {
		catalog = Discover(places)
	}
	for _, target := range targets {
		if err := catalog.addTarget(places, target); err != nil {
			return Report{}, err
		}
	}
	report := Report{Skills: catalog.count(), Findings: []Finding{}}
	for _, fault := range catalog.Unreadable {
		report.Findings = append(report.Findings, Finding{Fault: *fault, Severity: Error, Rule: "unreadable"})
	}
	for _, fault := range catalog.Misplaced {
		report.Findings = append(report.Findings, Finding{Fault: *fault, Severity: Warning, Rule: "misplaced"})
	}
	for _, skill := range catalog.Skills {
		report.Findings = append(report.Findings, lint(skill.File(), skill.Dir, skill.Text)...)
	}
	for _, finding := range report.Findings {
		if finding.Severity == Error {
			report.Errors++
		} else {
			report.Warnings++
		}
	}
	return report, nil
}

// addTarget adds the skills at a path or, if there is none there, the skill with that name.
func (c *Catalog) addTarget(places Places, target string) error {
	var found Catalog
	found.addPath(places, target)
	if found.count() > 0 {
		c.Skills = append(c.Skills, found.Skills...)
		c.Unreadable = append(c.Unreadable, found.Unreadable...)
		c.Misplaced = append(c.Misplaced, found.Misplaced...)
		return nil
	}
	skill, err := Find(places, target)
	if err != nil && len(found.Misplaced) > 0 {
		return CodeUnknownSkill.Refuse(found.Misplaced[0].Error(), "move it, then run the command again")
	}
	if err != nil {
		return err
	}
	c.Skills = append(c.Skills, skill)
	return nil
}

// addPath adds the skill whose file or folder is at the path, or else the skills in the folders below it.
func (c *Catalog) addPath(places Places, path string) {
	dir := textfile.JoinRelative(places.Dir, path)
	info, err := os.Stat(dir)
	if err == nil && !info.IsDir() && filepath.Base(dir) == FileName {
		dir = filepath.Dir(dir)
	}
	skill, err := readSkill(dir)
	if err == nil {
		c.Skills = append(c.Skills, skill)
		return
	}
	problem := explainReadError(dir, err)
	if problem != nil && textfile.Exists(dir) {
		c.Unreadable = append(c.Unreadable, problem)
		return
	}
	c.Skills = append(c.Skills, c.scan(location{dir: dir})...)
}

func (c *Catalog) count() int { return len(c.Skills) + len(c.Unreadable) }
