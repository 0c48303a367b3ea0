package skills

import (
	"path"
	"path/filepath"
	"strings"

	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/sys/git"
)

const (
	// hostShelf is the only shelf that Claude Code reads, and the one that gets new skills.
	hostShelf    = ".claude/skills"
	archiveShelf = ".dotclaude/skill-archive"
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
	places := Places{Dir: hostdir.Resolve(dir)}
	places.Root = places.Dir
	if checkout, err := git.Locate(dir); err == nil {
		places.Root = checkout.Root
	}
	if home := getenv("HOME"); filepath.IsAbs(home) {
		places.Home = hostdir.Resolve(home)
	}
	if config, err := hostdir.Config(getenv); err == nil {
		places.Config = filepath.Join(hostdir.Resolve(filepath.Dir(config)), filepath.Base(config))
	}
	return places
}

// shelf is a folder of skill folders.
type shelf struct {
	dir   string
	path  string // what its skills' paths start with
	scope Scope
	host  bool // Claude Code reads it
}

// shelves returns every shelf, those that win a name first: the project's from Dir up to Root, then the user's.
func (p Places) shelves() []shelf {
	kinds := []string{hostShelf, ".opencode/skills", ".agents/skills", ".dirge/skills"}
	var shelves []shelf
	for dir := p.Dir; ; dir = filepath.Dir(dir) {
		// A home folder that is also a repository holds personal skills all the same.
		if dir != p.Home {
			below, _ := within(p.Root, dir)
			for _, kind := range kinds {
				shelves = append(shelves, p.projectShelf(path.Join(below, kind)))
			}
		}
		if dir == p.Root || dir == filepath.Dir(dir) {
			break
		}
	}
	if p.Config != "" {
		shelves = append(shelves, p.personalShelf())
	}
	for _, kind := range kinds {
		if dir := filepath.Join(p.Home, kind); p.Home != "" && dir != p.personalShelf().dir {
			shelves = append(shelves, shelf{dir: dir, path: "~/" + kind, scope: Personal})
		}
	}
	return shelves
}

func (p Places) projectShelf(relative string) shelf {
	return shelf{dir: filepath.Join(p.Root, relative), path: relative, scope: Project, host: strings.HasSuffix(relative, hostShelf)}
}

// personalShelf is where Claude Code reads the user's own skills.
func (p Places) personalShelf() shelf {
	personal := shelf{dir: filepath.Join(p.Config, "skills"), path: "$CLAUDE_CONFIG_DIR/skills", scope: Personal, host: true}
	if below, ok := within(p.Home, personal.dir); ok {
		personal.path = "~/" + below
	}
	return personal
}

// place fills in what follows from a skill's being on the shelf.
func (s shelf) place(skill Skill) Skill {
	skill.Path, skill.Scope = s.path+"/"+skill.Folder(), s.scope
	if s.host {
		skill.HostName = skill.Folder()
	}
	return skill
}

// within returns the path relative to root, and whether it is at or below it.
func within(root, path string) (string, bool) {
	relative, err := filepath.Rel(root, path)
	return relative, err == nil && filepath.IsLocal(relative)
}
