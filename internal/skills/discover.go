package skills

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Catalog is what a look at the shelves found.
type Catalog struct {
	// Skills holds the shadowed ones too, each after the one that won its name.
	Skills []Skill
	// Unreadable says why a skill or a shelf could not be read.
	Unreadable []*textfile.Fault
	// Clashes has a sentence for each shadowed skill.
	Clashes []string
}

// Discover reads every skill of the project and the user. It opens no store and writes nothing.
func Discover(places Places) Catalog {
	var catalog Catalog
	winners := map[string]int{}
	for _, shelf := range places.shelves() {
		for _, skill := range catalog.scan(shelf) {
			at, taken := winners[skill.Name]
			switch {
			case !taken:
				winners[skill.Name] = len(catalog.Skills)
			case hostdir.Resolve(catalog.Skills[at].File()) == hostdir.Resolve(skill.File()):
				// Installers link one skill into each tool's shelf.
				if winner := &catalog.Skills[at]; winner.HostName == "" {
					winner.HostName = skill.HostName
				}
				continue
			default:
				skill.Shadowed = true
				catalog.Clashes = append(catalog.Clashes, clash(catalog.Skills[at], skill))
			}
			catalog.Skills = append(catalog.Skills, skill)
		}
	}
	catalog.settleHostNames()
	return catalog
}

// DiscoverArchived reads the skills in the project's archive.
func DiscoverArchived(places Places) Catalog {
	var catalog Catalog
	catalog.Skills = catalog.scan(places.projectShelf(archiveShelf))
	return catalog
}

func clash(winner, loser Skill) string {
	sentence := fmt.Sprintf("%s hides %s: both are named %s", winner.Path, loser.Path, winner.Name)
	if winner.Scope == Project && loser.Scope == Personal && loser.HostName != "" {
		sentence += fmt.Sprintf(", and in Claude Code /%s runs the personal one", loser.HostName)
	}
	return sentence
}

// settleHostNames leaves each command with the skill that Claude Code runs for it: it prefers the personal one.
func (c *Catalog) settleHostNames() {
	taken := map[string]bool{}
	for _, scope := range []Scope{Personal, Project} {
		for i := range c.Skills {
			if skill := &c.Skills[i]; skill.Scope == scope {
				if taken[skill.HostName] {
					skill.HostName = ""
				}
				taken[skill.HostName] = true
			}
		}
	}
}

func (c *Catalog) scan(shelf shelf) []Skill {
	entries, err := os.ReadDir(shelf.dir)
	if err != nil && !absent(err) {
		c.Unreadable = append(c.Unreadable, fault(shelf.dir, err))
	}
	var found []Skill
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		dir := filepath.Join(shelf.dir, entry.Name())
		skill, err := read(dir)
		if err == nil {
			found = append(found, shelf.place(skill))
		} else if problem := whyUnread(dir, err); problem != nil {
			c.Unreadable = append(c.Unreadable, problem)
		}
	}
	return found
}

// whyUnread explains a failed read, or returns nil for what was never meant as a skill.
func whyUnread(dir string, err error) *textfile.Fault {
	file := filepath.Join(dir, FileName)
	if !absent(err) {
		return fault(file, err)
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || textfile.Exists(file) {
		return &textfile.Fault{File: file, Line: 1, Cause: "is behind a symlink that leads nowhere"}
	}
	for _, entry := range entries {
		if name := strings.TrimSuffix(entry.Name(), ".txt"); strings.EqualFold(name, FileName) {
			return &textfile.Fault{File: filepath.Join(dir, entry.Name()), Line: 1, Cause: "must be named " + FileName}
		}
	}
	return nil
}

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

func fault(file string, err error) *textfile.Fault {
	if fault := textfile.AsFault(err); fault != nil {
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
	for _, fault := range c.Unreadable {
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
	for _, matches := range []func(Skill) bool{
		func(s Skill) bool { return s.Name == ref },
		func(s Skill) bool { return strings.EqualFold(s.Name, ref) || strings.EqualFold(s.Folder(), ref) },
		func(s Skill) bool { return s.Path == filepath.Clean(ref) || s.Dir == filepath.Clean(ref) },
	} {
		if i := slices.IndexFunc(c.Skills, matches); i >= 0 {
			return c.Skills[i], true
		}
	}
	return Skill{}, false
}

// Find returns the skill that a user named, or a refusal that says why there is none.
func Find(places Places, ref string) (Skill, error) {
	catalog := Discover(places)
	if skill, ok := catalog.lookup(ref); ok {
		return skill, nil
	}
	for _, fault := range catalog.Unreadable {
		if filepath.Base(filepath.Dir(fault.File)) == ref {
			return Skill{}, refuse("bad-file", fault.Error(), "mend the file, then run the command again")
		}
	}
	if skill, ok := DiscoverArchived(places).lookup(ref); ok {
		return Skill{}, refuse("archived", skill.Name+" is archived in "+skill.Path, skill.Command("restore"))
	}
	return Skill{}, refuse("unknown-skill", fmt.Sprintf("no skill is named %q", ref), "dotclaude skill list")
}

func refuse(code, message, fix string) error {
	return store.Refuse(store.Refusal{Code: code, Message: message, Fix: fix})
}
