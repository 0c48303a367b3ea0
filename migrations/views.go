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

// Views lists the public views. If several migrations create a view, the last one describes it.
func Views() []View {
	var views []View
	entries, _ := Files.ReadDir(".") // embedded, and sorted by version
	for _, entry := range entries {
		text, _ := Files.ReadFile(entry.Name())
		for _, view := range viewsIn(string(text)) {
			views = slices.DeleteFunc(views, func(earlier View) bool { return earlier.Name == view.Name })
			views = append(views, view)
		}
	}
	return views
}

// viewsIn reads the public views of one migration. Each has a comment above it, and one after each of its columns.
func viewsIn(migration string) []View {
	var views []View
	commentAbove := ""
	inView := false
	for line := range strings.Lines(migration) {
		code, comment, hasComment := strings.Cut(strings.TrimSpace(line), "-- ")
		if code == "" && hasComment {
			commentAbove += " " + comment
			continue
		}
		words := strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune(" .,", r) })
		switch {
		case strings.HasPrefix(code, "CREATE VIEW v_"):
			views = append(views, View{Name: words[2], Meaning: strings.TrimSpace(commentAbove)})
			inView = true
		case inView && hasComment && len(words) > 0:
			view := &views[len(views)-1]
			view.Columns = append(view.Columns, Column{Name: words[len(words)-1], Meaning: comment})
		}
		if strings.HasSuffix(code, ";") {
			inView = false
		}
		commentAbove = ""
	}
	return views
}
