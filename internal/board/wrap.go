package board

import (
	"strings"
	"unicode"
)

// truncate cuts a text to one line of a width.
func truncate(text string, width float64) string { return wrap(text, width, 1)[0] }

// wrap breaks a text into at most maxLines lines of a width, since SVG does not. It returns at least one.
func wrap(text string, width float64, maxLines int) []string {
	rest := []rune(strings.Join(strings.Fields(text), " "))
	var lines []string
	for {
		fitting := runesThatFit(rest, width)
		if fitting == len(rest) {
			return append(lines, string(rest))
		}
		if len(lines) == maxLines-1 {
			kept := string(rest[:runesThatFit(rest, width-runeWidth('…'))])
			return append(lines, strings.TrimSpace(kept)+"…")
		}
		end := lineEnd(rest, fitting)
		lines = append(lines, string(rest[:end]))
		rest = []rune(strings.TrimSpace(string(rest[end:])))
	}
}

func runesThatFit(text []rune, width float64) int {
	used := 0.0
	for i, r := range text {
		used += runeWidth(r)
		if used > width {
			return i
		}
	}
	return len(text)
}

// lineEnd breaks at the last space that fits, unless that would leave two thirds of the line empty.
func lineEnd(text []rune, fitting int) int {
	for i := fitting; i > fitting/3; i-- {
		if text[i] == ' ' {
			return i
		}
	}
	return fitting
}

func textWidth(text string) float64 {
	width := 0.0
	for _, r := range text {
		width += runeWidth(r)
	}
	return width
}

// runeWidth is a generous guess at a character's width in a 13 px sans-serif font.
func runeWidth(r rune) float64 {
	const firstCJK = 0x2E80
	switch {
	case unicode.IsMark(r):
		return 0
	case r >= firstCJK:
		return 13.5
	case strings.ContainsRune("…mwMW@%&#<>=+~^ЖШЩЮжшщю", r):
		return 12.5
	case strings.ContainsRune("fijlrtI .,:;'!|()/-", r):
		return 4.6
	case unicode.IsUpper(r):
		return 9.2
	}
	return 7.9
}
