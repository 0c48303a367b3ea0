package skills

import (
	"path"
	"path/filepath"
	"strings"

	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

const (
	// hostSkillsDir is the only folder of a project that Claude Code reads, and the one that gets new skills.
	hostSkillsDir = ".claude/skills"
	archiveDir    = project.SkillArchiveDir
)

// Places says where skills are looked for. Its paths are absolute and free of symlinks.
type Places struct {
	// Root is the top of the working tree, or Dir outside git.
	Root string
	// Dir is the folder that the work is done in, at or below Root.
	Dir string
	// Home, and Config, which is Claude Code's own folder, are "" if unknown.
	Home, Config string
}

// Locate returns the places for work in dir.
func Locate(getenv func(string) string, dir string) Places {
	dir, _ = filepath.Abs(dir) // without a current folder, only the user's own skills are found
	places := Places{Dir: textfile.RealPath(dir)}
	places.Root = places.Dir
	checkout, err := git.Locate(dir)
	if err == nil {
		places.Root = checkout.Root
	}
	home := getenv("HOME")
	if filepath.IsAbs(home) {
		places.Home = textfile.RealPath(home)
	}
	config, err := hostdir.Config(getenv)
	if err == nil {
		places.Config = filepath.Join(textfile.RealPath(filepath.Dir(config)), filepath.Base(config))
	}
	return places
}

// location is a folder of skill folders.
type location struct {
	dir   string
	path  string // what its skills' paths start with
	scope Scope
	host  bool // Claude Code reads it
}

// locations returns every location, those that win a name first: the project's from Dir up to Root, then the user's.
func (p Places) locations() []location {
	kinds := []string{hostSkillsDir, ".opencode/skills", ".agents/skills", ".dirge/skills"}
	var locations []location
	for dir := p.Dir; ; dir = filepath.Dir(dir) {
		// A home folder that is also a repository has personal skills all the same.
		if dir != p.Home {
			below, _ := within(p.Root, dir)
			for _, kind := range kinds {
				locations = append(locations, p.projectLocation(path.Join(below, kind)))
			}
		}
		if dir == p.Root || dir == filepath.Dir(dir) {
			break
		}
	}
	if p.Config != "" {
		locations = append(locations, p.personalLocation())
	}
	for _, kind := range kinds {
		dir := filepath.Join(p.Home, kind)
		if p.Home != "" && dir != p.personalLocation().dir {
			locations = append(locations, location{dir: dir, path: "~/" + kind, scope: Personal})
		}
	}
	return locations
}

func (p Places) projectLocation(relative string) location {
	return location{
		dir:   filepath.Join(p.Root, relative),
		path:  relative,
		scope: Project,
		host:  strings.HasSuffix(relative, hostSkillsDir),
	}
}

// personalLocation is where Claude Code reads the user's own skills.
func (p Places) personalLocation() location {
	personal := location{
		dir:   filepath.Join(p.Config, "skills"),
		path:  "$CLAUDE_CONFIG_DIR/skills",
		scope: Personal,
		host:  true,
	}
	if below, ok := within(p.Home, personal.dir); ok {
		personal.path = "~/" + below
	}
	return personal
}

// place fills in what follows from a skill's being at the location.
func (l location) place(skill Skill) Skill {
	skill.Path = l.path + "/" + skill.Folder()
	skill.Scope = l.scope
	if l.host {
		skill.HostName = skill.Folder()
	}
	return skill
}

// within returns the path relative to root, and whether it is at or below it.
func within(root, path string) (string, bool) {
	relative, err := filepath.Rel(root, path)
	return relative, err == nil && filepath.IsLocal(relative)
}
