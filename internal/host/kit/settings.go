package kit

import (
	"slices"
	"strings"

	"dotclaude/internal/text/jsonedit"
	"dotclaude/internal/text/jsonline"
	"dotclaude/internal/text/tomledit"
)

// settings is a settings file that is being edited.
type settings interface {
	// check fails if the file has no sound place for the entry.
	check(Entry) error
	// get returns what stands in the entry's place, as JSON, or "".
	get(Entry) string
	// losesComment reports whether put or drop would delete a comment.
	losesComment(Entry) bool
	// put adds the entry, or replaces what stands in its place.
	put(Entry) error
	// drop takes out what stands in its place.
	drop(Entry) error
	// finish returns the file, without what was made for entries that are gone.
	finish() (content, error)
}

// parseSettings reads a file. The edits keep its origin up to date.
func parseSettings(path string, format Format, file content, was *origin) (settings, error) {
	if !file.exists {
		*was = origin{Absent: true} // what it was before the user deleted it is not to come back
	}
	if format == TOML {
		document, err := tomledit.Parse(path, file.data)
		return tomlSettings{document, was}, err
	}
	parse := jsonedit.Parse
	if format == JSONC {
		parse = jsonedit.ParseCommented
	}
	document, err := parse(path, file.data)
	if err == nil && document.Blank() && file.exists {
		blank := append([]byte{}, file.data...)
		was.Blank = &blank
	}
	return jsonSettings{document, was}, err
}

type tomlSettings struct {
	*tomledit.Document
	was *origin
}

func (s tomlSettings) check(e Entry) error { return s.CheckParents(e.Path) }

func (s tomlSettings) get(e Entry) string {
	value := s.Value(e.Path...)
	if value == nil {
		return ""
	}
	return jsonline.String(value)
}

func (s tomlSettings) losesComment(Entry) bool { return false }

func (s tomlSettings) put(e Entry) error {
	if err := s.Remove(e.Path); err != nil {
		return err
	}
	return s.Append(e.Path, e.Value.(Object))
}

func (s tomlSettings) drop(e Entry) error { return s.Remove(e.Path) }

func (s tomlSettings) finish() (content, error) {
	data := s.Bytes()
	return content{data: data, exists: len(data) > 0 || !s.was.Absent}, nil
}

type jsonSettings struct {
	*jsonedit.Document
	was *origin
}

// find returns the entry's container, and its index there or -1.
func (s jsonSettings) find(e Entry) (parent jsonedit.Path, index int) {
	parent = e.Path
	if e.Mark == "" {
		parent = parent.Parent()
	}
	for i, child := range slices.Backward(s.Children(parent)) {
		if e.Mark == "" && child.Key == e.Path[len(parent)] ||
			e.Mark != "" && child.Key == "" && strings.Contains(child.JSON, e.Mark) {
			return parent, i
		}
	}
	return parent, -1
}

// check leaves it to put, since no entry can hide in a container of the wrong kind.
func (s jsonSettings) check(Entry) error { return nil }

func (s jsonSettings) get(e Entry) string {
	parent, index := s.find(e)
	if index < 0 {
		return ""
	}
	return s.Children(parent)[index].JSON
}

func (s jsonSettings) losesComment(e Entry) bool {
	parent, index := s.find(e)
	return index >= 0 && s.Children(parent)[index].Commented
}

func (s jsonSettings) put(e Entry) error {
	parent, index := s.find(e)
	child := jsonedit.Child{JSON: jsonline.String(e.Value)}
	if index >= 0 {
		return s.Change(parent, index, child.JSON)
	}
	for depth := range len(parent) + 1 {
		empty := "{}"
		if e.Mark != "" && depth == len(parent) {
			empty = "[]"
		}
		if err := s.provide(parent[:depth], empty); err != nil {
			return err
		}
	}
	if e.Mark == "" {
		child.Key = e.Path[len(parent)]
	}
	return s.Add(parent, child)
}

// provide sees to it that a container of the kind of empty is at a path, and notes one that is missing or empty.
func (s jsonSettings) provide(path jsonedit.Path, empty string) error {
	raw := s.Raw(path)
	if raw != "" && raw[0] != empty[0] {
		return s.Fault(path, path.String()+" must be written in "+empty[:1]+" "+empty[1:])
	}
	noted := slices.ContainsFunc(s.was.Containers, func(c container) bool { return slices.Equal(c.Path, path) })
	if !noted && (raw == "" || isEmpty(raw)) {
		s.was.Containers = append(s.was.Containers, container{Path: path, Was: raw})
		slices.SortStableFunc(s.was.Containers, func(a, b container) int { return len(a.Path) - len(b.Path) })
	}
	if raw != "" {
		return nil
	}
	return s.Add(path.Parent(), jsonedit.Child{Key: path[len(path)-1], JSON: empty})
}

// isEmpty reports whether the text of a value is a container without a child or a comment.
func isEmpty(raw string) bool {
	bare := strings.Join(strings.Fields(raw), "")
	return bare == "{}" || bare == "[]"
}

func (s jsonSettings) drop(e Entry) error { return s.Cut(s.find(e)) }

func (s jsonSettings) finish() (content, error) {
	for _, c := range slices.Backward(s.was.Containers) {
		if err := s.restore(c); err != nil {
			return content{}, err
		}
	}
	bare := strings.TrimSpace(s.Source()) == "{}"
	switch {
	case bare && s.was.Blank != nil:
		return content{data: *s.was.Blank, exists: true}, nil
	case bare && s.was.Absent:
		return content{}, nil
	}
	return content{data: s.Bytes(), exists: true}, nil
}

// restore makes a container what it was, if it is empty again.
func (s jsonSettings) restore(c container) error {
	switch {
	case !isEmpty(s.Raw(c.Path)):
		return nil
	case c.Was != "":
		return s.Respell(c.Path, c.Was)
	}
	return s.drop(Entry{Path: c.Path})
}
