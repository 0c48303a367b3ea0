package specfile

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/markdown"
)

// Edit is one file on its way to a new text. What is not edited keeps its bytes.
type Edit struct {
	// File is relative to the checkout.
	File string
	// Before is the text on disk, and Text the new one.
	Before, Text string

	root string
	data []byte
}

// OpenEdit reads the file. One that is missing is empty.
func OpenEdit(root, file string) (*Edit, error) {
	e := &Edit{root: root, File: file}
	var err error
	if e.data, err = textfile.ReadBytes(filepath.Join(root, file), MaxFileSize); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	e.Before, err = textfile.Decode(file, e.data)
	e.Text = e.Before
	return e, err
}

// Set replaces the whole text.
func (e *Edit) Set(text string) { e.data, e.Text = textfile.Rewrite(e.data, text), text }

// Save writes the file, if its text differs.
func (e *Edit) Save() error {
	if e.Text == e.Before {
		return nil
	}
	return textfile.Replace(filepath.Join(e.root, e.File), e.data)
}

// Head returns the front matter of a file of one kind, whose identity key has the value id.
func Head(kind, identity, id string) string {
	return fmt.Sprintf("---\nschema: %s\nkind: %s\n%s: %s\n---\n", Schema, kind, identity, id)
}

// Append adds a requirement's block. An empty file is first made one of the kind, for the capability.
func (e *Edit) Append(kind, capability, block string) {
	text := e.Text
	if strings.TrimSpace(text) == "" {
		text = Head(kind, "capability", capability) + "\n# " + capability + "\n"
	}
	ends := len(text) - len(strings.TrimRight(text, "\n"))
	e.Set(text + strings.Repeat("\n", max(0, 2-ends)) + block + "\n")
}

// Requirements returns those in the new text. They have no capability.
func (e *Edit) Requirements() []Requirement { return RequirementsIn(e.File, e.Text) }

// RequirementsIn returns the requirements in a text, whatever else is wrong with it. They have no capability.
func RequirementsIn(name, text string) []Requirement {
	doc := file{Findings: &Findings{}, name: name, Document: frontmatter.Parse(text)}
	doc.outline = markdown.Scan(doc.Body)
	found := doc.requirements("")
	for i := range found {
		found[i].start += len(text) - len(doc.Body)
	}
	return found
}

// Find returns the first requirement with the number.
func (e *Edit) Find(number int64) (Requirement, bool) { return Find(e.Requirements(), number) }

// Find returns the first of the requirements that has the number.
func Find(requirements []Requirement, number int64) (Requirement, bool) {
	if i := slices.IndexFunc(requirements, func(r Requirement) bool { return r.Number == number }); i >= 0 {
		return requirements[i], true
	}
	return Requirement{}, false
}

// Replace puts a block in the place of a requirement that Requirements or Find returned since the last
// edit above it. An empty block takes it out, with the blank lines that set it apart.
func (e *Edit) Replace(old Requirement, block string) {
	before, after := e.Text[:old.start], e.Text[old.start+len(old.Source):]
	if block == "" {
		if after = strings.TrimLeft(after, " \t\n"); after == "" {
			before = strings.TrimRight(before, "\n") + "\n"
		}
	}
	e.Set(before + block + after)
}

// Put replaces the requirement with the number, or else appends the block.
func (e *Edit) Put(kind, capability string, number int64, block string) {
	if old, ok := e.Find(number); ok {
		e.Replace(old, block)
	} else {
		e.Append(kind, capability, block)
	}
}
