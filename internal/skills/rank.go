package skills

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dotclaude/store"
)

// Query selects the skills to list. The zero value selects all that won their names.
type Query struct {
	// Archived selects the project's archive instead. Each skill there has the record that restoring would give it.
	Archived bool
	// Words must all be in a skill's text, in any case.
	Words string
}

// List returns the skills that the query selects, best first. Those that have the query's words in their name come
// before those that have them in their description, and those before the rest. It creates no store.
func (l *Library) List(ctx context.Context, query Query) []Entry {
	var entries []Entry
	if query.Archived {
		catalog := DiscoverArchived(l.Places)
		l.warnOf(catalog)
		entries = ranked(catalog.Skills, nil)
	} else {
		catalog := Discover(l.Places)
		l.warnOf(catalog)
		entries = l.rank(ctx, catalog.Visible())
	}
	words := strings.Fields(strings.ToLower(query.Words))
	if len(words) == 0 {
		return entries
	}
	return search(entries, words)
}

func (l *Library) warnOf(catalog Catalog) {
	for _, warning := range catalog.Warnings() {
		l.options.Warn(warning)
	}
}

// rank orders the skills by their records. If the store cannot be read, it warns and gives each the initial record.
func (l *Library) rank(ctx context.Context, skills []Skill) []Entry {
	records, err := l.records(ctx)
	if err != nil {
		l.options.Warn("the skills are not ranked: " + err.Error())
	}
	return ranked(skills, records)
}

// records returns the records by path. Where there is no store there are none.
func (l *Library) records(ctx context.Context) (records map[string]store.SkillRecord, err error) {
	err = l.read(ctx, func(s *store.Store) error {
		records, err = s.SkillRecords(ctx)
		return err
	})
	return records, err
}

func ranked(skills []Skill, records map[string]store.SkillRecord) []Entry {
	entries := make([]Entry, len(skills))
	for i, skill := range skills {
		entries[i] = Entry{Skill: skill, Record: initialRecord()}
		if record, ok := records[skill.Path]; ok {
			entries[i].Record = recordFrom(record)
		}
	}
	const newest = "~" // sorts after every time
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(
			cmp.Compare(b.Score, a.Score),
			cmp.Compare(b.Confidence, a.Confidence),
			cmp.Compare(cmp.Or(a.CreatedAt, newest), cmp.Or(b.CreatedAt, newest)),
			cmp.Compare(a.Name, b.Name),
		)
	})
	return entries
}

// search returns the entries that contain all the words, which are in lower case, grouped as List says.
func search(entries []Entry, words []string) []Entry {
	byName := []Entry{} // never nil, so that no match is [] in JSON
	var byDescription, byText []Entry
	for _, entry := range entries {
		switch {
		case containsAll(words, entry.Name):
			byName = append(byName, entry)
		case containsAll(words, entry.Name, entry.Description):
			byDescription = append(byDescription, entry)
		case containsAll(words, entry.Name, entry.Description, entry.Text):
			byText = append(byText, entry)
		}
	}
	return append(append(byName, byDescription...), byText...)
}

func containsAll(words []string, texts ...string) bool {
	text := strings.ToLower(strings.Join(texts, "\n"))
	for _, word := range words {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}
