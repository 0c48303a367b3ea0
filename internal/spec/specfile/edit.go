package specfile

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
)

// Edit changes the text of one file in memory, until Save writes it. What is not edited keeps its bytes.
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
	data, err := textfile.ReadBytes(filepath.Join(root, file), MaxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text, err := textfile.Decode(file, data)
	if err != nil {
		return nil, err
	}
	return &Edit{File: file, Before: text, Text: text, root: root, data: data}, nil
}

// Set replaces the whole text.
func (e *Edit) Set(text string) {
	e.data = textfile.Rewrite(e.data, text)
	e.Text = text
}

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
		text = bare(kind, capability)
	}
	for !strings.HasSuffix(text, "\n\n") {
		text += "\n"
	}
	e.Set(text + block + "\n")
}

// Requirements returns those in the new text. They have no capability.
func (e *Edit) Requirements() []Requirement { return RequirementsIn(e.File, e.Text) }

// RequirementsIn returns the requirements in a text, whatever else is wrong with it. They have no capability.
func RequirementsIn(name, text string) []Requirement {
	doc := newFile(&Findings{}, name, text)
	bodyStart := len(text) - len(doc.Body)
	found := doc.requirements("")
	for i := range found {
		found[i].start += bodyStart
	}
	return found
}

// Find returns the first requirement with the number.
func (e *Edit) Find(number int64) (Requirement, bool) { return Find(e.Requirements(), number) }

// Find returns the first of the requirements that has the number.
func Find(requirements []Requirement, number int64) (Requirement, bool) {
	return lists.Find(requirements, func(r Requirement) bool { return r.Number == number })
}

// Replace puts a block in the place of a requirement that Requirements or Find returned since the last
// edit above it. An empty block takes it out, with the blank lines that set it apart.
func (e *Edit) Replace(old Requirement, block string) {
	before, after := e.Text[:old.start], e.Text[old.start+len(old.Source):]
	if block == "" {
		after = strings.TrimLeft(after, " \t\n")
		if after == "" {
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
