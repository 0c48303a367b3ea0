// Package skills is the skill library: it finds Agent Skills folders, checks and verifies them,
// ranks them by use and archives the unused. The folders stay plain files that other tools read;
// only the record of their use is in the store.
package skills

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
)

const (
	// FileName is the file that makes a folder a skill.
	FileName = "SKILL.md"
	// SizeLimit is the most bytes that it may have.
	SizeLimit = textfile.MiB
)

// Scope says whose a skill is.
type Scope string

// The scopes, of which the first wins a name.
const (
	Project  Scope = "project"
	Personal Scope = "personal"
)

// Skill is a skill as its folder is now.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Path identifies the skill and its record: its folder, relative to the project or after "~/".
	Path  string `json:"path"`
	Dir   string `json:"folder"`
	Scope Scope  `json:"scope"`
	// Learned is set for a skill that `skill create` made.
	Learned bool `json:"learned"`
	// UserOnly is the key disable-model-invocation.
	UserOnly bool `json:"user_only"`
	// HostName is the command that runs the skill in Claude Code, or "" if Claude Code does not see it.
	HostName string `json:"-"`
	// Shadowed is set when another skill has won the name.
	Shadowed bool   `json:"-"`
	Text     string `json:"-"`

	unclosed bool // its front matter has no end, so its keys were not read
}

// File returns the path of the skill's SKILL.md.
func (s Skill) File() string { return filepath.Join(s.Dir, FileName) }

// Folder returns the last part of the skill's path.
func (s Skill) Folder() string { return filepath.Base(s.Dir) }

// Command returns the dotclaude command that applies the verb to this very skill, ready for a shell.
func (s Skill) Command(verb string) string {
	ref := s.Name
	if s.Shadowed || nameFault(s.Name) != "" {
		ref = shell.QuoteAlways(s.Path)
	}
	return "dotclaude skill " + verb + " " + ref
}

// OutcomeRequest asks whoever has just been given the skill to say how it went.
func (s Skill) OutcomeRequest() string {
	outcome := s.Command("outcome")
	return "When you have finished with this skill, record whether its instructions worked: `" +
		outcome + " success` or `" + outcome + " failure`."
}

// readSkill reads the skill in a folder. The error is fs.ErrNotExist if the folder has none.
func readSkill(dir string) (Skill, error) {
	file := filepath.Join(dir, FileName)
	info, err := os.Stat(file)
	if err != nil {
		return Skill{}, err
	}
	if !info.Mode().IsRegular() { // opening a named pipe would block
		return Skill{}, &fs.PathError{Op: "read", Path: file, Err: errors.New("not a regular file")}
	}
	text, err := textfile.Read(file, SizeLimit)
	if err != nil {
		return Skill{}, err
	}
	return parse(dir, text), nil
}

func parse(dir, text string) Skill {
	doc := frontmatter.Parse(text)
	skill := Skill{
		Name:        oneLine(doc.Field("name").Text()),
		Description: oneLine(doc.Field("description").Text()),
		Dir:         dir,
		Learned:     doc.Field("metadata").Map()[originKey] == originLearned,
		UserOnly:    isTrue(doc.Field("disable-model-invocation").Text()),
		Text:        text,
		unclosed:    doc.Unclosed,
	}
	if skill.Name == "" {
		skill.Name = skill.Folder()
	}
	return skill
}

func isTrue(value string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(value))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
