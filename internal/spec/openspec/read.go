// Package openspec imports a folder of OpenSpec's: its specs, its open changes and its archive.
package openspec

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/markdown"
)

// The sections of a delta. A requirement in none of them is in a whole spec.
const (
	added    = "ADDED"
	modified = "MODIFIED"
	removed  = "REMOVED"
	renamed  = "RENAMED"
)

// document is a spec.md, be it a whole spec or a delta.
type document struct {
	// file is relative to the source folder, and capability is our name for the folder that holds it.
	file, capability, text string
	blocks                 []block
	// sections are the delta sections.
	sections []section
	// strays are headings that OpenSpec would not take for a requirement's, or that end one of ours early.
	strays []markdown.Heading
}

// block is one requirement. Its heading runs from start to body, and its text on to end.
type block struct {
	name, section    string
	line             int
	start, body, end int
	scenarios        []string
}

type section struct {
	kind             string
	line             int
	start, body, end int
}

// requirementName returns the name in a heading's text such as "Requirement: Lockout".
func requirementName(heading string) (string, bool) {
	word, name, _ := strings.Cut(strings.Replace(heading, "：", ":", 1), ":")
	if strings.HasPrefix(heading, word+":") {
		name = heading[len(word)+1:]
	}
	name = strings.TrimSpace(name)
	return name, name != "" && strings.EqualFold(strings.TrimSpace(word), "Requirement")
}

// parse fails for a text whose requirements cannot be told apart.
func parse(file, capability, text string) (*document, error) {
	d := &document{file: file, capability: capability, text: text}
	outline := markdown.Scan(text)
	if outline.Unclosed > 0 {
		return nil, &textfile.Fault{File: file, Line: outline.Unclosed, Cause: "this code fence or comment is never closed, so it hides the rest of the file"}
	}
	if at := strings.Index("\n"+outline.Prose, "\n<<<<<<< "); at >= 0 {
		return nil, &textfile.Fault{File: file, Line: 1 + strings.Count(text[:at], "\n"), Cause: "a git conflict marker; resolve the conflict"}
	}
	below := func(index int) int {
		if i := slices.IndexFunc(outline.Headings[index+1:], func(h markdown.Heading) bool { return h.Level <= outline.Headings[index].Level }); i >= 0 {
			return outline.Headings[index+1+i].Start
		}
		return len(text)
	}
	kind, inside := "", false
	for i, heading := range outline.Headings {
		name, isRequirement := requirementName(heading.Text)
		switch {
		case heading.Level == 3 && strings.HasPrefix(heading.Text, "REQ-"):
			return nil, &textfile.Fault{File: file, Line: heading.Line, Cause: "this heading would read as a number of dotclaude's; write it as `### Requirement: <name>`"}
		case heading.Level == 3 && isRequirement:
			d.blocks, inside = append(d.blocks, block{name: name, section: kind, line: heading.Line, start: heading.Start, body: heading.End, end: below(i)}), true
		case isRequirement || (inside && (heading.Level == 3 || (heading.Level < 3 && text[heading.Start] != '#'))):
			d.strays, inside = append(d.strays, heading), inside && heading.Level > 3
		case heading.Level <= 2:
			kind, inside = "", false
			if words := strings.Fields(strings.ToUpper(heading.Text)); len(words) == 2 && words[1] == "REQUIREMENTS" && slices.Contains([]string{added, modified, removed, renamed}, words[0]) {
				kind = words[0]
				d.sections = append(d.sections, section{kind: kind, line: heading.Line, start: heading.Start, body: heading.End, end: below(i)})
			}
		case heading.Level == 4 && inside:
			last := &d.blocks[len(d.blocks)-1]
			last.scenarios = append(last.scenarios, heading.Text)
		}
	}
	line := 0
	for prose := range strings.Lines(outline.Prose) {
		// Such as ###Requirement:, which Markdown takes for text.
		heading := strings.TrimSpace(strings.TrimLeft(prose, "#"))
		_, meant := requirementName(heading)
		if line++; meant && prose[0] == '#' && !slices.ContainsFunc(outline.Headings, func(h markdown.Heading) bool { return h.Line == line }) {
			d.strays = append(d.strays, markdown.Heading{Line: line, Text: heading})
		}
	}
	return d, nil
}

// mention is a requirement that a bullet names, after a label such as FROM, or none.
type mention struct {
	label, name string
	line        int
}

// mentions reads the bullets of a REMOVED or RENAMED section.
func (d *document) mentions(s section) (found []mention) {
	for i, line := range strings.Split(d.text[s.body:s.end], "\n") {
		before, heading, ok := strings.Cut(line, "###")
		label := strings.ToUpper(strings.Trim(before, " \t-*+:`"))
		if strings.Contains(before, "`") {
			heading = heading[:max(0, strings.LastIndex(heading+" ", "`"))]
		}
		if name, isRequirement := requirementName(strings.TrimSpace(heading)); ok && isRequirement && strings.TrimSpace(before) != "" {
			found = append(found, mention{label: label, name: name, line: s.line + 1 + i})
		}
	}
	return found
}

// source is OpenSpec's folder.
type source struct{ dir string }

// list names what lies below a folder of the source, relative to the source. A link counts as a file.
func (s source) list(folder string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(s.dir), folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !slices.Contains([]string{".DS_Store", ".gitkeep", "Thumbs.db"}, entry.Name()) {
			files = append(files, name)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return files, err
}

// bytes reads a regular file. A link could lead anywhere, so it is not followed.
func (s source) bytes(file string) ([]byte, error) {
	if info, err := os.Lstat(filepath.Join(s.dir, file)); err == nil && !info.Mode().IsRegular() {
		return nil, &textfile.Fault{File: file, Line: 1, Cause: "is a link, or no regular file"}
	}
	data, err := textfile.ReadBytes(filepath.Join(s.dir, file), specfile.MaxFileSize)
	if fault := textfile.AsFault(err); fault != nil {
		fault.File = file
	}
	return data, err
}

func (s source) text(file string) (string, error) {
	data, err := s.bytes(file)
	if err != nil {
		return "", err
	}
	return textfile.Decode(file, data)
}

// capabilityOf returns the capability of a file below a specs/ folder, if it is a spec.
func capabilityOf(specs, file string) (string, bool) {
	folder, inside := strings.CutPrefix(path.Dir(file), specs+"/")
	return slug(folder), inside && path.Base(file) == "spec.md"
}

// slug turns a name into an id. One that has nothing to keep gets an id from its digest.
func slug(name string) string {
	if specfile.ValidID(name) {
		return name
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return !specfile.ValidID("a" + string(r)) })
	id := strings.TrimLeft(fmt.Sprintf("%.80s", strings.Join(words, "-")), "._-")
	if !specfile.ValidID(id) || strings.ContainsFunc(name, func(r rune) bool { return r > 127 }) {
		id = strings.TrimPrefix(id+"-"+specfile.Digest(name)[:6], "-")
	}
	return id
}
