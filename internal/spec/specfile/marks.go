package specfile

import (
	"strings"

	"dotclaude/internal/text/markdown"
)

// A mark is text in brackets that means something to a gate. Its letters may be in any case. One in code or in a
// comment is none, since a reader would not take it for one.

// ConflictMarker starts the first line of a conflict that git or a rebase has left.
const ConflictMarker = "<<<<<<< "

const removedMark = "[REMOVED:"

// RemovalMark returns the offset of the mark with which an amendment's text retires its requirement.
// It is one only at the start of the text.
func RemovalMark(text string) (offset int, found bool) {
	return strings.Index(text, "["), hasPrefixFold(trimBlankLines(text), removedMark)
}

// Untested returns the reason with which a requirement's text exempts it from proof, as in `[UNTESTED: needs a
// printer]`, or "". A mark without a reason exempts nothing.
func Untested(text string) string {
	marks, prose := findMarks(text, startsUntested)
	if len(marks) == 0 {
		return ""
	}
	rest, _ := cutUntested(prose[marks[0]:])
	length := strings.Index(rest, "]")
	if length < 0 {
		return ""
	}
	start := len(prose) - len(rest)
	return strings.Join(strings.Fields(text[start:start+length]), " ")
}

// UntestedMarks returns the offset at which each `[UNTESTED:` starts, whether or not it has a reason.
func UntestedMarks(text string) []int {
	offsets, _ := findMarks(text, startsUntested)
	return offsets
}

// QuestionMarks returns the offset at which each `[NEEDS CLARIFICATION` starts.
func QuestionMarks(text string) []int {
	offsets, _ := findMarks(text, startsQuestion)
	return offsets
}

// findMarks also returns the text with its code and comments blanked. It parses only a text that may have a mark.
func findMarks(text string, startsMark func(string) bool) (offsets []int, prose string) {
	if len(bracketsIn(text, len(text), startsMark)) == 0 {
		return nil, ""
	}
	prose = markdown.Scan(text).Prose
	return bracketsIn(prose, len(prose), startsMark), prose
}

// bracketsIn returns the offset of each bracket within the first length bytes that starts a mark.
func bracketsIn(text string, length int, startsMark func(string) bool) []int {
	var offsets []int
	for i := range length {
		if text[i] == '[' && startsMark(text[i:]) {
			offsets = append(offsets, i)
		}
	}
	return offsets
}

// spaceInMark is what may stand between the parts of a mark. An editor may have wrapped the line there, or have put
// a no-break space.
const spaceInMark = " \t\n\u00a0"

func startsQuestion(text string) bool {
	const firstWord, secondWord = "[NEEDS", "CLARIFICATION"
	return hasPrefixFold(text, firstWord) &&
		hasPrefixFold(strings.TrimLeft(text[len(firstWord):], spaceInMark+"_->"), secondWord)
}

func startsUntested(text string) bool {
	_, found := cutUntested(text)
	return found
}

// cutUntested returns what follows the colon of the mark that the text starts with.
func cutUntested(text string) (rest string, found bool) {
	const word = "[UNTESTED"
	if !hasPrefixFold(text, word) {
		return "", false
	}
	rest = strings.TrimLeft(text[len(word):], spaceInMark)
	if after, found := strings.CutPrefix(rest, "："); found {
		return after, true
	}
	return strings.CutPrefix(rest, ":")
}

// hasPrefixFold is strings.HasPrefix for an ASCII prefix in any case.
func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
