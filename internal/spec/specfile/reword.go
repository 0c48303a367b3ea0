package specfile

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/text/frontmatter"
	"dotclaude/store"
)

// Renumber returns a file's text, or a block, with each mention of an old number changed to the new one.
// Of the front matter it changes `title` and `satisfies` only: a command or a path names code, which has not moved.
func Renumber(text string, numbers map[int64]int64) string {
	doc := frontmatter.Parse(text)
	var out strings.Builder
	key, line := "", 0
	for head := range strings.Lines(text[:len(text)-len(doc.Body)]) {
		line++
		if i := slices.IndexFunc(doc.Fields, func(f frontmatter.Field) bool { return f.Line == line }); i >= 0 {
			key = doc.Fields[i].Key
		}
		if key == "title" || key == "satisfies" {
			head = renumberMentions(head, numbers, key == "satisfies")
		}
		out.WriteString(head)
	}
	return out.String() + renumberMentions(doc.Body, numbers, false)
}

func renumberMentions(text string, numbers map[int64]int64, anyCase bool) string {
	const prefix = "REQ-"
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && ('0' <= text[i] && text[i] <= '9' || 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z')
	}
	var out strings.Builder
	done := 0
	for i := 0; i+len(prefix) < len(text); i++ {
		if word := text[i : i+len(prefix)]; (word != prefix && (!anyCase || !strings.EqualFold(word, prefix))) || inWord(i-1) {
			continue
		}
		end := len(text) - len(strings.TrimLeft(text[i+len(prefix):], "0123456789"))
		old, ok := Number(prefix + text[i+len(prefix):end])
		if next := numbers[old]; ok && next != 0 && !inWord(end) {
			out.WriteString(text[done:i] + store.Requirement{Number: next}.ID())
			done = end
		}
	}
	return out.String() + text[done:]
}

// Renumbered returns the requirement as it reads with the new numbers.
func (r Requirement) Renumbered(numbers map[int64]int64) Requirement {
	next := RequirementsIn(r.File, Renumber(r.Source, numbers))[0]
	next.Capability, next.Line = r.Capability, r.Line
	return next
}

// Renamed returns the text of one of the change's files as it reads once the change has the id and the folder dir.
func (c *Change) Renamed(file, text, id, dir string) string {
	switch name := strings.TrimPrefix(file, c.Dir+"/"); {
	case name == "change.md" || name == "design.md":
		return strings.Replace(frontmatter.Set(text, "id", id), "\n# "+c.ID+"\n", "\n# "+id+"\n", 1)
	case path.Dir(name) == "packages":
		body := frontmatter.Parse(text).Body
		return text[:len(text)-len(body)] + strings.ReplaceAll(body, c.Dir+"/", dir+"/")
	}
	return text
}

// Edits opens every Markdown file in the change's folder, at any depth.
func (c *Change) Edits() (edits []*Edit, err error) {
	err = fs.WalkDir(os.DirFS(filepath.Join(c.Root, c.Dir)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || path.Ext(name) != ".md" || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		edit, err := OpenEdit(c.Root, c.Dir+"/"+name)
		edits = append(edits, edit)
		return err
	})
	return edits, err
}
