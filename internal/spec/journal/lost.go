package journal

import (
	"context"
	"slices"

	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// Loss is what commits took out of one journal, and what it does not have again.
type Loss struct {
	Events []store.Event
	// Commit is the last that took one of them out.
	Commit string
	// Reworded says that the journal has one of its earlier events in another wording.
	Reworded bool
}

// Losses returns, by its path, the loss of each of the journals that has one. base is as for [Tampered].
func Losses(ctx context.Context, repository git.Git, base string, files []string) (map[string]Loss, error) {
	const filesPerCommand = 500
	losses := map[string]Loss{}
	for some := range slices.Chunk(files, filesPerCommand) {
		removed, err := removedLines(ctx, repository, base, some...)
		if err != nil {
			return nil, err
		}
		byFile := map[string][]git.Line{}
		for _, line := range removed {
			byFile[line.File] = append(byFile[line.File], line)
		}
		for file, lines := range byFile {
			if loss := lossOf(lines, readEventLines(repository.Dir, file)); loss.Commit != "" {
				losses[file] = loss
			}
		}
	}
	return losses, nil
}

func lossOf(removed []git.Line, current eventLines) Loss {
	var loss Loss
	// lastRemoval has, for each event, the index of the line that took it out last.
	lastRemoval := map[string]int{}
	for i, line := range removed {
		event, ok := EventIn(line.Text)
		if !ok {
			continue
		}
		key := eventKey(event)
		_, met := lastRemoval[key]
		lastRemoval[key] = i
		if now, kept := current[key]; kept && !met && now.json != event.Line() {
			loss.Reworded = true
		} else if !kept && !met {
			loss.Events = append(loss.Events, event)
		}
	}
	last := -1
	for _, event := range loss.Events {
		if i := lastRemoval[eventKey(event)]; removed[i].Commit != "" {
			last = max(last, i)
		}
	}
	if last >= 0 {
		loss.Commit = removed[last].Commit
	}
	return loss
}
