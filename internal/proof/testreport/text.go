package testreport

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"dotclaude/internal/sys/textfile"
)

// escapeStandIn takes the place of the escape character in XML, which does not allow it.
const escapeStandIn = '␛'

var colorCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\x1b␛]\\[[0-?]*[ -/]*[@-~]") })

func withoutColor(text string) string {
	if !strings.Contains(text, "\x1b") && !strings.Contains(text, string(escapeStandIn)) {
		return text
	}
	return colorCodes().ReplaceAllString(text, "")
}

// printable drops colors and control characters other than white space, and replaces invalid UTF-8.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\r' || r == escapeStandIn || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, withoutColor(text))
}

// oneLine returns the printable text with single spaces between its words, as a commit trailer can carry it.
func oneLine(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == ' ' && i > 0 && text[i-1] == ' ' {
			return strings.Join(strings.Fields(printable(text)), " ")
		}
	}
	return strings.TrimSpace(text)
}

// joinID joins the parts of an id, leaving out the empty ones.
func joinID(parts ...string) string {
	parts = slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" })
	return strings.Join(parts, " > ")
}

// afterLast returns what follows the last separator, or all of the text.
func afterLast(text, separator string) string {
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[i+len(separator):]
	}
	return text
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// rootSpellings are the ways in which a runner may print the checkout's path, longest first.
type rootSpellings []string

func spellingsOf(root string) rootSpellings {
	if root == "" {
		return nil
	}
	var spellings rootSpellings
	for _, dir := range []string{root, textfile.RealPath(root)} {
		dir = strings.TrimRight(dir, `/\`)
		if len(dir) > 1 {
			// Go replaces the spaces in a subtest's name.
			spellings = append(spellings, dir, withSlashes(dir), strings.ReplaceAll(dir, " ", "_"))
		}
	}
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(spellings)
}

// strip makes the paths in a text relative to the root.
func (s rootSpellings) strip(text string) string {
	for _, root := range s {
		if !strings.Contains(text, root) {
			continue
		}
		parts := strings.Split(text, root)
		for i := 1; i < len(parts); i++ {
			switch rest := parts[i]; {
			case rest == "" || strings.IndexByte(` "'])`, rest[0]) >= 0:
				parts[i] = "." + rest
			case rest[0] == '/' || rest[0] == '\\':
				parts[i] = rest[1:]
			default: // a folder whose name only starts like the root's
				parts[i] = root + rest
			}
		}
		text = strings.Join(parts, "")
	}
	return text
}

// relative returns a file's path from the root. Of a file outside it, only the name is the same on every machine.
func (s rootSpellings) relative(file string) string {
	if file == "" {
		return ""
	}
	file = withSlashes(strings.TrimPrefix(file, "file://"))
	if !isAbsolute(file) {
		return path.Clean(file)
	}
	for _, root := range s {
		if rest, ok := strings.CutPrefix(file+"/", root+"/"); ok {
			return path.Clean(rest)
		}
	}
	return path.Base(file)
}

func withSlashes(file string) string { return strings.ReplaceAll(file, `\`, "/") }

func isAbsolute(file string) bool {
	return path.IsAbs(file) || len(file) > 2 && (file[1:3] == ":/" || file[1:3] == `:\`)
}
