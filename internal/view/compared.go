package view

import (
	"context"
	"slices"

	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/markdown"
	"dotclaude/store"
)

// ComparedHistory is a requirement's history for a reader who wants each text once, and to see what differs.
type ComparedHistory struct {
	ID string
	// Entries are oldest first. There is at least one.
	Entries []ComparedVersion
	// Living is the requirement as the living specs have it, if they do.
	Living *Proved
	Checks Checks
}

// ComparedVersion is a version with its neighbours.
type ComparedVersion struct {
	Version
	// Numbers are the places in [RequirementHistory.Versions] that it stands for, counted from 1.
	Numbers []int
	// ShownIn is the first number of the entry that shows the same text. It is 0 if this one does.
	ShownIn int
	// Earlier is the text that it replaced or would replace, and Next the one that took its place or is about to.
	Earlier, Next *Version
}

// CompareHistory adds the comparisons, and the proof of the living text.
func CompareHistory(ctx context.Context, w *workspace.Workspace, history RequirementHistory) (ComparedHistory, error) {
	compared := ComparedHistory{ID: history.ID, Entries: entriesOf(history.Versions)}
	linkNeighbours(compared.Entries)
	markRepeats(compared.Entries)

	number, _ := specfile.Number(history.ID) // the history wrote it
	now, lives := living.Find(specfile.ReadLivingFor(w.Project.Main, []store.Requirement{{Number: number}}), number)
	if !lives {
		return compared, nil
	}
	compared.Checks = ReadChecks(ctx, w.Project)
	proved, err := ReadProved(ctx, w, compared.Checks.Of(now))
	compared.Living = &proved
	return compared, err
}

// entriesOf joins a text that no change wrote to the imported delta before it, if that has the same text.
func entriesOf(versions []Version) []ComparedVersion {
	var entries []ComparedVersion
	for i, v := range versions {
		if i > 0 && v.Change == "" && versions[i-1].Action == Imported && versions[i-1].look() == v.look() {
			last := &entries[len(entries)-1]
			last.Numbers = append(last.Numbers, i+1)
			last.Text = v.Text
			last.digest = v.digest
			last.Living = v.Living
			last.Later = v.Later
			continue
		}
		entries = append(entries, ComparedVersion{Version: v, Numbers: []int{i + 1}})
	}
	return entries
}

func linkNeighbours(entries []ComparedVersion) {
	for i := range entries {
		entry := &entries[i]
		j := predecessor(entries[:i], entry.Version)
		if j < 0 || !entry.isComparable() || !entries[j].isComparable() {
			continue
		}
		entry.Earlier = &entries[j].Version
		if entries[j].Next == nil && !entry.isAbandoned() {
			entries[j].Next = &entry.Version
		}
	}
}

// predecessor returns the index of the entry that a version started from, or -1.
func predecessor(earlier []ComparedVersion, v Version) int {
	last := len(earlier) - 1
	if last >= 0 && earlier[last].Superseded && earlier[last].Change == v.Change && earlier[last].Text != "" {
		return last
	}
	if v.Action == Add {
		return -1
	}
	for i, entry := range slices.Backward(earlier) {
		if entry.digest == v.base && !entry.isAbandoned() {
			return i
		}
	}
	return last
}

// look is the same for two texts that differ only in what a reader does not see, such as the language of a fence.
func (v Version) look() string { return v.Name + "\n" + markdown.HTML(v.Text, 1).String() }

// isComparable is false for a text that this clone lacks, and for a removal, whose text is its reason.
func (v Version) isComparable() bool { return v.Text != "" && v.Action != Remove }

func (v Version) isAbandoned() bool {
	return v.Reverted || v.Undelivered || v.State == store.StateCanceled
}

// markRepeats leaves each text to its living entry, or else to its newest.
func markRepeats(entries []ComparedVersion) {
	shownIn := map[string]int{}
	for _, entry := range entries {
		if entry.Living {
			shownIn[entry.look()] = entry.Numbers[0]
		}
	}
	for i, entry := range slices.Backward(entries) {
		look := entry.look()
		switch {
		case entry.Living || entry.Text == "":
		case shownIn[look] == 0:
			shownIn[look] = entry.Numbers[0]
		default:
			entries[i].ShownIn = shownIn[look]
		}
	}
}
