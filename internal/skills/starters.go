package skills

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/input"
)

//go:embed starters
var starterFiles embed.FS

// Starter is a skill that ships with dotclaude. Discovery finds none until it is installed.
type Starter struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Starters lists the starters.
func Starters() []Starter {
	return lists.Map(starterSkills(), func(s Skill) Starter {
		return Starter{Name: s.Name, Description: s.Description}
	})
}

func starterSkills() []Skill {
	files, _ := fs.Glob(starterFiles, path.Join("starters", "*", FileName)) // the pattern is valid
	starters := make([]Skill, len(files))
	for i, file := range files {
		text, _ := starterFiles.ReadFile(file) // it was just listed
		starters[i] = parse(path.Dir(file), string(text))
	}
	return starters
}

// Installed is what became of one starter.
type Installed struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Copied is false if the scope had a skill of that name, which is left as it is.
	Copied bool `json:"copied"`
}

// InstallStarters copies the named starters, or all of them, to where Claude Code reads the scope's skills.
// A scope that is neither Project nor Personal is an *input.Error.
func InstallStarters(places Places, scope Scope, names ...string) ([]Installed, error) {
	target, err := places.hostLocation(scope)
	if err != nil {
		return nil, err
	}
	starters := starterSkills()
	for _, name := range names {
		if !slices.ContainsFunc(starters, func(s Skill) bool { return s.Name == name }) {
			return nil, CodeUnknownSkill.Refuse(fmt.Sprintf("no starter is named %q", name),
				"name one that `dotclaude skill starters` shows")
		}
	}
	present := Discover(places).Skills
	var all []Installed
	for _, starter := range starters {
		if len(names) > 0 && !slices.Contains(names, starter.Name) {
			continue
		}
		installed, err := install(starter, target, present)
		if err != nil {
			return all, err
		}
		all = append(all, installed)
	}
	return all, nil
}

// hostLocation returns where Claude Code reads the skills of a scope.
func (p Places) hostLocation(scope Scope) (location, error) {
	switch scope {
	case Project:
		return p.projectLocation(hostSkillsDir), nil
	case Personal:
		if p.Config == "" {
			return location{}, errors.New("cannot find your home folder: set HOME")
		}
		return p.personalLocation(), nil
	}
	return location{}, input.Errorf("say where to copy them: --project or --home")
}

func install(starter Skill, target location, present []Skill) (Installed, error) {
	sameName := func(s Skill) bool { return s.Scope == target.scope && s.Name == starter.Name }
	if other, ok := lists.Find(present, sameName); ok {
		return Installed{Name: starter.Name, Path: other.Path}, nil
	}
	installed := Installed{Name: starter.Name, Path: target.place(starter).Path}
	file := filepath.Join(target.dir, starter.Name, FileName)
	if textfile.Exists(file) {
		return installed, nil
	}
	if err := textfile.Replace(file, []byte(starter.Text)); err != nil {
		return Installed{}, err
	}
	installed.Copied = true
	return installed, nil
}
