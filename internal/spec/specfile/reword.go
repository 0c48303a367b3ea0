package specfile

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/store"
)

// Renumber returns a file's text, or a block, with each mention of an old number changed to the new one.
// Of the front matter it changes `title` and `satisfies` only: a command or a path names code, which has not moved.
func Renumber(text string, numbers map[int64]int64) string {
	doc := frontmatter.Parse(text)
	frontMatter := text[:len(text)-len(doc.Body)]
	var out strings.Builder
	key := ""
	number := 0
	for line := range strings.Lines(frontMatter) {
		number++
		if field, ok := lists.Find(doc.Fields, func(f frontmatter.Field) bool { return f.Line == number }); ok {
			key = field.Key
		}
		switch key {
		case "title":
			line = renumberMentions(line, numbers, strings.HasPrefix)
		case "satisfies":
			line = renumberMentions(line, numbers, hasPrefixFold) // it accepts ids in any case
		}
		out.WriteString(line)
	}
	out.WriteString(renumberMentions(doc.Body, numbers, strings.HasPrefix))
	return out.String()
}

// renumberMentions changes the ids that stand as whole words. hasPrefix decides whether their case matters.
func renumberMentions(text string, numbers map[int64]int64, hasPrefix func(text, prefix string) bool) string {
	var out strings.Builder
	copied := 0
	for start := range len(text) {
		if !hasPrefix(text[start:], idPrefix) || isAlphanumericAt(text, start-1) {
			continue
		}
		digits := leadingDigits(text[start+len(idPrefix):])
		end := start + len(idPrefix) + len(digits)
		old, ok := Number(idPrefix + digits)
		if !ok || numbers[old] == 0 || isAlphanumericAt(text, end) {
			continue
		}
		out.WriteString(text[copied:start])
		out.WriteString(store.Requirement{Number: numbers[old]}.ID())
		copied = end
	}
	out.WriteString(text[copied:])
	return out.String()
}

// isAlphanumericAt reports whether the text has an ASCII letter or digit at the offset, which may lie outside it.
func isAlphanumericAt(text string, offset int) bool {
	if offset < 0 || offset >= len(text) {
		return false
	}
	c := text[offset]
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// Renumbered returns the requirement as it reads with the new numbers.
func (r Requirement) Renumbered(numbers map[int64]int64) Requirement {
	next := RequirementsIn(r.File, Renumber(r.Source, numbers))[0]
	next.Capability = r.Capability
	next.Line = r.Line
	return next
}

// Renamed returns the text of one of the change's files as it reads once the change has the id and the folder dir.
func (c *Change) Renamed(file, text, id, dir string) string {
	name := strings.TrimPrefix(file, c.Dir+"/")
	switch {
	case name == "change.md" || name == "design.md":
		text = frontmatter.Set(text, "id", id)
		return strings.Replace(text, "\n# "+c.ID+"\n", "\n# "+id+"\n", 1)
	case path.Dir(name) == "packages":
		body := frontmatter.Body(text)
		frontMatter := strings.TrimSuffix(text, body)
		return frontMatter + strings.ReplaceAll(body, c.Dir+"/", dir+"/")
	}
	return text
}

// Edits opens every Markdown file in the change's folder, at any depth.
func (c *Change) Edits() ([]*Edit, error) {
	var edits []*Edit
	folder := os.DirFS(filepath.Join(c.Root, c.Dir))
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if !entry.Type().IsRegular() || path.Ext(name) != ".md" || strings.HasPrefix(entry.Name(), ".") {
			return nil
		}
		edit, err := OpenEdit(c.Root, c.Dir+"/"+name)
		if err != nil {
			return err
		}
		edits = append(edits, edit)
		return nil
	})
	return edits, err
}
