package skills

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// List returns the skills that won their names, best first. It creates no store.
func (l *Library) List(ctx context.Context) []Entry {
	catalog := Discover(l.Places)
	for _, warning := range catalog.Warnings() {
		l.options.Warn(warning)
	}
	return l.rank(ctx, catalog.Visible())
}

// Archived returns the skills in the project's archive, with the record that restoring would give them.
func (l *Library) Archived() []Entry {
	catalog := DiscoverArchived(l.Places)
	for _, warning := range catalog.Warnings() {
		l.options.Warn(warning)
	}
	return records{}.ranked(catalog.Skills)
}

// rank orders the skills. A store that cannot be read costs them their scores and no more.
func (l *Library) rank(ctx context.Context, skills []Skill) []Entry {
	var all records
	err := l.view(ctx, func(ledger ledger) (err error) {
		all, err = ledger.records("")
		return err
	})
	if err != nil {
		l.options.Warn("the skills are not ranked: " + err.Error())
	}
	return all.ranked(skills)
}

func (r records) ranked(skills []Skill) []Entry {
	entries := make([]Entry, len(skills))
	for i, skill := range skills {
		entries[i] = r.entry(skill)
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

// Search returns the entries that hold every word of the query, in any case. Those that have the words in
// their name come first, then in their description, then anywhere. Within each group the order stays.
func Search(entries []Entry, query string) []Entry {
	words := strings.Fields(strings.ToLower(query))
	var groups [3][]Entry
	for _, entry := range entries {
		seen := ""
		for group, text := range []string{entry.Name, entry.Description, entry.Text} {
			seen += "\n" + strings.ToLower(text)
			if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(seen, word) }) {
				groups[group] = append(groups[group], entry)
				break
			}
		}
	}
	return append([]Entry{}, slices.Concat(groups[:]...)...)
}

// Detail is an entry with what is dearer to work out.
type Detail struct {
	Entry
	// Verification is the skill's command, or "" if it has not exactly one.
	Verification string `json:"verification"`
	// ArchiveOn is the UTC day from which the curator would archive it, if it is left alone until then.
	ArchiveOn string `json:"archive_on,omitempty"`
}

// Show returns one skill in detail. It counts as no use.
func (l *Library) Show(ctx context.Context, ref string) (Detail, error) {
	skill, err := Find(l.Places, ref)
	if err != nil {
		return Detail{}, err
	}
	check, _ := findVerification(skill.File(), skill.Text) // most skills from elsewhere have none
	detail := Detail{Entry: Entry{skill, unrecorded()}, Verification: check.command}
	err = l.view(ctx, func(ledger ledger) (err error) {
		if detail.Entry, err = ledger.entry(skill); err == nil && detail.CreatedAt != "" && l.curable(skill) {
			detail.ArchiveOn, err = ledger.q.SkillSpentOn(ctx, skill.Path)
		}
		return err
	})
	return detail, err
}
