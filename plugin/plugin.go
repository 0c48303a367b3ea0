// Package plugin contains the Claude Code plugin: its manifest, skills, agents, hooks and mod.
//
// Text that several skills or agents share is kept once, in fragments/. A line
// `<!-- include: NAME -->` stands for fragments/NAME.md, and Files fills it in.
//
// Other hosts get the same skills and agents, in their Dialect. Text that depends on the host stands in
// `<!-- if: plugin -->`, an optional `<!-- else -->`, and `<!-- end -->`, within a line or around lines.
package plugin

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// Name is the name of the plugin and of its marketplace, and the prefix of its skills and agents.
const Name = "dotclaude"

// Manifest is the path of the plugin's manifest.
const Manifest = ".claude-plugin/plugin.json"

//go:embed .claude-plugin/plugin.json agents bin/dotclaude-* fragments guides hooks skills
var source embed.FS

// Files returns the plugin as it ships, by slash-separated path. The binary is not among them.
func Files() (map[string]string, error) {
	files := map[string]string{}
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() || path.Dir(name) == "fragments" {
			return nil
		}
		files[name], err = expand(name)
		return err
	})
	return files, err
}

// Fragment returns a piece of shared text, for a prompt that the program writes itself.
func Fragment(name string) (string, error) { return expand("fragments/" + name + ".md") }

// expand returns the text of an embedded file as the plugin has it.
func expand(name string) (string, error) {
	return expandFor(name, asPlugin)
}

// expandFor returns the text of an embedded file for a host, with each include line replaced by its fragment.
func expandFor(name string, host form) (string, error) {
	data, err := source.ReadFile(name)
	if err != nil {
		return "", err
	}
	chosen, err := choose(string(data), host)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	var text strings.Builder
	for line := range strings.Lines(chosen) {
		rest, isInclude := strings.CutPrefix(line, "<!-- include: ")
		if !isInclude {
			text.WriteString(line)
			continue
		}
		fragment, err := expandFor("fragments/"+strings.TrimSuffix(rest, " -->\n")+".md", host)
		if err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		text.WriteString(fragment)
	}
	return text.String(), nil
}
