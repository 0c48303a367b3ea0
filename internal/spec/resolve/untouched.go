package resolve

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// asGitLeftIt reports whether a conflicted file has the text that git gave it, so that replacing it loses nothing.
func asGitLeftIt(ctx context.Context, repository git.Git, file string, texts sides, now string) (bool, error) {
	if texts.ours == "" || texts.theirs == "" {
		return now == texts.ours+texts.theirs, nil
	}
	// git's default strategy notes what it wrote. The others do not, and nor does `git checkout --merge`.
	noted, err := repository.AsCheckedOut(ctx, "AUTO_MERGE:"+file, file)
	if err == nil {
		text, err := textfile.Decode(file, []byte(noted))
		if err == nil && text == now {
			return true, nil
		}
	}
	trim := func(text string) string { return strings.TrimSuffix(text, "\n") }
	trimmed := git.Sides{Ours: trim(texts.ours), Base: trim(texts.base), Theirs: trim(texts.theirs)}
	again, err := git.MergeLines(ctx, trimmed)
	found, expected := readMarked(trim(now)), readMarked(again)
	inBase := strings.Split(texts.base, "\n")
	baseEdited := slices.ContainsFunc(found.base, func(line string) bool { return !slices.Contains(inBase, line) })
	return slices.Equal(found.ours, expected.ours) && slices.Equal(found.theirs, expected.theirs) && !baseEdited, err
}

// marked is a text with conflict markers, taken apart. ours and theirs are the whole text as it would be if that side
// won each conflict, which is the same in every style of markers. base has only the lines that the conflicts quote.
type marked struct{ ours, base, theirs []string }

func readMarked(text string) marked {
	var m marked
	var side *[]string
	for line := range strings.SplitSeq(text, "\n") {
		marker, _, _ := strings.Cut(line, " ")
		switch {
		case side == nil && marker == "<<<<<<<":
			side = &m.ours
		case side == nil:
			m.ours = append(m.ours, line)
			m.theirs = append(m.theirs, line)
		case side == &m.ours && marker == "|||||||":
			side = &m.base
		case side != &m.theirs && line == "=======":
			side = &m.theirs
		case side == &m.theirs && marker == ">>>>>>>":
			side = nil
		default:
			*side = append(*side, line)
		}
	}
	return m
}
