package kit

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"dotclaude/internal/agent/mcptool"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonline"
	"dotclaude/plugin"
)

// ToolTimeout is how long a host is to wait for a tool of the MCP server.
const ToolTimeout = 10 * time.Minute

// skillFile is the main file in a skill's folder.
const skillFile = "SKILL.md"

// Source is what a host makes its Contents from.
type Source struct {
	// Folder is the host's.
	Folder string
	// Program is the absolute path of dotclaude. With the argument "mcp" it is the server.
	Program string
	// HookCommand is the shell line for each hook, and HookMark the part of it that never changes.
	HookCommand, HookMark string
	// Approved names the server's tools that may be approved in advance.
	Approved []string
	// Variables are those that the server reads, for a host that passes on only the ones that are named.
	Variables      []string
	Skills, Agents []plugin.Text
}

func (h Host) source(folder, program string) (Source, error) {
	mark := " hook --host " + h.Name
	s := Source{Folder: folder, Program: program, HookCommand: shell.Quote(program) + mark, HookMark: mark}
	s.Variables = []string{project.RoleVariable, "DOTCLAUDE_ACTOR", "GIT_AUTHOR_NAME"}
	s.Approved = mcptool.Names(mcptool.Reads, mcptool.Moves)
	var err error
	if s.Skills, err = h.Dialect.Skills(); err != nil {
		return Source{}, err
	}
	s.Agents, err = h.Dialect.Agents()
	return s, err
}

// SkillFiles returns skills/<name>/SKILL.md for each skill. fields are further lines of the front matter.
func (s Source) SkillFiles(fields ...string) map[string]string {
	files := map[string]string{}
	for _, skill := range s.Skills {
		files["skills/"+skill.Name+"/"+skillFile] = Markdown(skill, fields...)
	}
	return files
}

// Markdown returns a skill or an agent with its front matter. fields are further lines of that.
func Markdown(text plugin.Text, fields ...string) string {
	head := append([]string{"name: " + text.Name, "description: " + jsonline.String(text.Description)}, fields...)
	return "---\n" + strings.Join(head, "\n") + "\n---\n\n" + text.Body
}

// findProgram returns the path by which settings name this program. It prefers the one on the PATH: a package manager
// keeps that link, and changes what it points to with each version.
func findProgram(getenv func(string) string) (path string, onPath bool, err error) {
	running, err := os.Executable()
	if err != nil {
		return "", false, fmt.Errorf("find this program: %w", err)
	}
	for _, dir := range filepath.SplitList(getenv("PATH")) {
		path := filepath.Join(dir, plugin.Name)
		if filepath.IsAbs(path) && textfile.SamePlace(path, running) {
			return path, true, nil
		}
	}
	return running, false, nil
}
