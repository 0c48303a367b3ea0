package skills

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Catalog is the skills that were found in some folders.
type Catalog struct {
	// Skills has the shadowed ones too, each after the one that won its name.
	Skills []Skill
	// Unreadable says why a skill or a folder of skills could not be read.
	Unreadable []*textfile.Fault
	// Misplaced has the files that were meant as skills, but lie where no tool looks for one.
	Misplaced []*textfile.Fault
	// Clashes has a sentence for each shadowed skill.
	Clashes []string
}

// Discover reads every skill of the project and the user. It opens no store and writes nothing.
func Discover(places Places) Catalog {
	var catalog Catalog
	winners := map[string]int{} // indexes of catalog.Skills, by name
	for _, location := range places.locations() {
		for _, skill := range catalog.scan(location) {
			at, taken := winners[skill.Name]
			if !taken {
				winners[skill.Name] = len(catalog.Skills)
				catalog.Skills = append(catalog.Skills, skill)
				continue
			}
			winner := &catalog.Skills[at]
			if textfile.RealPath(winner.File()) == textfile.RealPath(skill.File()) {
				// Installers link one skill into each tool's folder.
				winner.HostName = cmp.Or(winner.HostName, skill.HostName)
				continue
			}
			skill.Shadowed = true
			catalog.Clashes = append(catalog.Clashes, clash(*winner, skill))
			catalog.Skills = append(catalog.Skills, skill)
		}
	}
	catalog.resolveHostNames()
	return catalog
}

// DiscoverArchived reads the skills in the project's archive.
func DiscoverArchived(places Places) Catalog {
	var catalog Catalog
	catalog.Skills = catalog.scan(places.projectLocation(archiveDir))
	return catalog
}

func clash(winner, loser Skill) string {
	sentence := fmt.Sprintf("%s hides %s: both are named %s", winner.Path, loser.Path, winner.Name)
	if winner.Scope == Project && loser.Scope == Personal && loser.HostName != "" {
		sentence += fmt.Sprintf(", and in Claude Code /%s runs the personal one", loser.HostName)
	}
	return sentence
}

// resolveHostNames leaves each command with the skill that Claude Code runs for it: it prefers the personal one.
func (c *Catalog) resolveHostNames() {
	taken := map[string]bool{}
	for _, scope := range []Scope{Personal, Project} {
		for i := range c.Skills {
			skill := &c.Skills[i]
			if skill.Scope != scope {
				continue
			}
			if taken[skill.HostName] {
				skill.HostName = ""
			}
			taken[skill.HostName] = true
		}
	}
}

// scan returns the skills at a location, and adds the unreadable and the misplaced to the catalog.
func (c *Catalog) scan(location location) []Skill {
	entries, err := os.ReadDir(location.dir)
	if err != nil && !isAbsent(err) {
		c.Unreadable = append(c.Unreadable, readFault(location.dir, err))
	}
	var found []Skill
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		dir := filepath.Join(location.dir, entry.Name())
		skill, err := readSkill(dir)
		if err == nil {
			found = append(found, location.place(skill))
			continue
		}
		problem := explainReadError(dir, err)
		if problem != nil {
			c.Unreadable = append(c.Unreadable, problem)
			continue
		}
		c.Misplaced = append(c.Misplaced, findMisplaced(dir)...)
	}
	return found
}

// explainReadError says why a skill could not be read, or returns nil for what was never meant as a skill.
func explainReadError(dir string, err error) *textfile.Fault {
	file := filepath.Join(dir, FileName)
	if !isAbsent(err) {
		return readFault(file, err)
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || textfile.Exists(file) {
		return &textfile.Fault{File: file, Line: 1, Cause: "is behind a symlink that leads nowhere"}
	}
	for _, entry := range entries {
		if isSkillFile(entry.Name()) {
			return &textfile.Fault{File: filepath.Join(dir, entry.Name()), Line: 1, Cause: "must be named " + FileName}
		}
	}
	return nil
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func readFault(file string, err error) *textfile.Fault {
	fault := textfile.AsFault(err)
	if fault != nil {
		return fault
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return &textfile.Fault{File: file, Line: 1, Cause: "cannot be read: " + err.Error()}
}

// Visible returns the skills that won their names.
func (c Catalog) Visible() []Skill {
	return slices.DeleteFunc(slices.Clone(c.Skills), func(skill Skill) bool { return skill.Shadowed })
}

// Warnings returns what a listing should mention beside the skills.
func (c Catalog) Warnings() []string {
	var warnings []string
	for _, fault := range slices.Concat(c.Unreadable, c.Misplaced) {
		warnings = append(warnings, fault.Error())
	}
	for _, skill := range c.Skills {
		if skill.unclosed {
			warnings = append(warnings, skill.File()+":1: "+unclosedCause)
		}
	}
	return append(warnings, c.Clashes...)
}

// lookup finds a skill by its name, else by its folder's name, else by its path, which also reaches a shadowed one.
func (c Catalog) lookup(ref string) (Skill, bool) {
	byName := func(s Skill) bool { return s.Name == ref }
	if skill, ok := lists.Find(c.Skills, byName); ok {
		return skill, true
	}
	inAnyCase := func(s Skill) bool { return strings.EqualFold(s.Name, ref) || strings.EqualFold(s.Folder(), ref) }
	if skill, ok := lists.Find(c.Skills, inAnyCase); ok {
		return skill, true
	}
	path := filepath.Clean(ref)
	return lists.Find(c.Skills, func(s Skill) bool { return s.Path == path || s.Dir == path })
}

// Find returns the skill that a user named, or a refusal that says why there is none.
func Find(places Places, ref string) (Skill, error) {
	catalog := Discover(places)
	if skill, ok := catalog.lookup(ref); ok {
		return skill, nil
	}
	for _, fault := range catalog.Unreadable {
		if filepath.Base(filepath.Dir(fault.File)) == ref {
			return Skill{}, store.CodeBadFile.Refuse(fault.Error(), "mend the file, then run the command again")
		}
	}
	if skill, ok := DiscoverArchived(places).lookup(ref); ok {
		return Skill{}, CodeArchived.Refuse(skill.Name+" is archived in "+skill.Path, skill.Command("restore"))
	}
	return Skill{}, CodeUnknownSkill.Refuse(fmt.Sprintf("no skill is named %q", ref),
		"name one that `dotclaude skill list` shows")
}
