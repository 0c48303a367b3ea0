package why

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dotclaude/internal/sys/git"
)

// fewVersions is how many versions of a file are read one by one. To read them together takes as many processes.
const fewVersions = 3

// readAhead looks for the lines in the commits that confirm will ask about, without a git process for each. It
// keeps only the lines that it finds, and leaves all else to commitHas.
func (c *confirmer) readAhead(ctx context.Context, lines []git.Blamed, tiesOf func(git.Blamed) []tie) error {
	sought := map[string][]string{}
	versions := map[string][]string{}
	for _, b := range lines {
		for _, t := range tiesOf(b) {
			commit := cmp.Or(t.tip, b.Commit)
			object := commit + ":" + b.File
			if sought[object] == nil {
				versions[b.File] = append(versions[b.File], commit)
			}
			sought[object] = append(sought[object], strings.TrimRight(b.Text, "\r"))
		}
	}
	for file, commits := range versions {
		if len(commits) <= fewVersions {
			continue
		}
		err := c.git.PlainVersions(ctx, file, commits, func(commit, text string) {
			object := commit + ":" + file
			c.seen[object] = linesIn(text, sought[object])
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// linesIn returns those of the sought lines that the text has.
func linesIn(text string, sought []string) map[string]bool {
	slices.Sort(sought)
	found := map[string]bool{}
	for line := range strings.Lines(text) {
		if at, has := slices.BinarySearch(sought, strings.TrimRight(line, "\r\n")); has {
			found[sought[at]] = true
		}
	}
	return found
}
