package migrations

import (
	"slices"
	"strings"
)

// View is one of the public views, as the comments in its migration describe it.
type View struct {
	Name    string   `json:"name"`
	Meaning string   `json:"meaning"`
	Columns []Column `json:"columns"`
}

// Column is one column of a view.
type Column struct {
	Name    string `json:"name"`
	Meaning string `json:"meaning"`
}

// Views lists the public views. Each has a comment above it, and one after each of its columns.
func Views() []View {
	var views []View
	entries, _ := Files.ReadDir(".") // embedded, and sorted by version
	for _, entry := range entries {
		text, _ := Files.ReadFile(entry.Name())
		comment, inside := "", false
		for line := range strings.Lines(string(text)) {
			code, remark, commented := strings.Cut(strings.TrimSpace(line), "-- ")
			words := strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune(" .,", r) })
			switch {
			case strings.HasPrefix(code, "CREATE VIEW v_"):
				views = slices.DeleteFunc(views, func(v View) bool { return v.Name == words[2] })
				views, inside = append(views, View{Name: words[2], Meaning: strings.TrimSpace(comment)}), true
			case inside && commented && len(words) > 0:
				view := &views[len(views)-1]
				view.Columns = append(view.Columns, Column{Name: words[len(words)-1], Meaning: remark})
			}
			if inside = inside && !strings.HasSuffix(code, ";"); code == "" && commented {
				comment += " " + remark
			} else {
				comment = ""
			}
		}
	}
	return views
}
