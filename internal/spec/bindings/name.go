package bindings

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"dotclaude/internal/text/frontmatter"
)

// Quote writes a test's name so that it is read back unchanged.
func Quote(name string) string {
	if !utf8.ValidString(name) {
		return strconv.Quote(name)
	}
	return frontmatter.Quote(name)
}

// readName reads one name, which is in quotes or else is all of the text, and the comment after it.
func readName(text string) (name, comment string, err error) {
	text = strings.TrimSpace(text)
	if length := quotedLength(text); length > 0 {
		rest := strings.TrimSpace(text[length:])
		if rest == "" || rest[0] == '#' {
			name, err = unquote(text[:length])
			return name, rest, err
		}
	} else if strings.HasPrefix(text, `"`) {
		return "", "", errors.New("the quote is not closed")
	}
	name = text
	for i := range len(text) {
		if startsComment(text, i) {
			name, comment = strings.TrimSpace(text[:i]), text[i:]
			break
		}
	}
	return name, comment, checkPlain(name)
}

// startsComment reports whether a comment starts at the offset. Unlike in YAML, its `#` needs space on both sides,
// since names such as "handles #12" are common.
func startsComment(text string, at int) bool {
	isSpace := func(i int) bool { return i < 0 || i >= len(text) || strings.IndexByte(" \t\n", text[i]) >= 0 }
	return text[at] == '#' && isSpace(at-1) && isSpace(at+1)
}

// checkPlain turns down a name without quotes whose author meant something else.
func checkPlain(name string) error {
	first, _ := utf8.DecodeRuneInString(name)
	last, _ := utf8.DecodeLastRuneInString(name)
	if strings.ContainsRune("`“„‘«", first) && strings.ContainsRune("`”“’»", last) {
		return fmt.Errorf("write %s in straight quotes, or in none", name)
	}
	start, _, _ := strings.Cut(name, " ")
	if slices.Contains([]string{"|", "|-", "|+", ">", ">-", ">+"}, start) {
		return errors.New("a YAML block is no test's name; write each name on one line, after a dash")
	}
	return nil
}

// quotedLength returns the length of the quoted string that the text starts with, or 0.
func quotedLength(text string) int {
	if text == "" || (text[0] != '"' && text[0] != '\'') {
		return 0
	}
	quote := text[0]
	for i := 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return 0
}

func unquote(quoted string) (string, error) {
	// Go's escapes come first, since only they can stand for bytes that are not UTF-8.
	if name, err := strconv.Unquote(quoted); err == nil && quoted[0] == '"' {
		return name, nil
	}
	var name string
	if yaml.Unmarshal([]byte(quoted), &name) != nil {
		return "", fmt.Errorf("%s cannot be read; if it has a backslash, write it in single quotes", quoted)
	}
	return name, nil
}

// readInline reads the lines after a colon, which have a list in brackets or one name.
func readInline(lines []string) (names, comments []string, err error) {
	var value []string
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") {
			comments = append(comments, line)
		} else if !isBlank(line) {
			value = append(value, line)
		}
	}
	text := strings.Join(value, "\n")
	if strings.HasPrefix(text, "[") {
		list, isList, err := readList(text)
		if err != nil || isList {
			return list.names, append(comments, list.comments...), err
		}
	}
	if len(value) > 1 && quotedLength(text) == 0 {
		return nil, nil, errors.New("its tests stand on several lines; put a dash before each")
	}
	name, comment, err := readName(strings.Join(value, " "))
	if comment != "" {
		comments = append(comments, comment)
	}
	if text == "~" || text == "null" {
		return nil, comments, nil
	}
	return []string{name}, comments, err
}

type list struct{ names, comments []string }

// readList reads a list in brackets. A comma in quotes or in further brackets, as in test_add[1,2], is part of a name.
// Text that goes on after the list, such as "[slow] adds", is no list.
func readList(text string) (found list, isList bool, err error) {
	var name strings.Builder
	depth := 0
	for i := 1; i < len(text); i++ {
		c := text[i]
		switch {
		case quotedLength(text[i:]) > 0 && strings.TrimSpace(name.String()) == "":
			length := quotedLength(text[i:])
			name.WriteString(text[i : i+length])
			i += length - 1
		case startsComment(text, i):
			comment, _, _ := strings.Cut(text[i:], "\n")
			found.comments = append(found.comments, comment)
			i += len(comment) - 1
		case depth == 0 && (c == ',' || c == ']'):
			read, _, err := readName(strings.ReplaceAll(name.String(), "\n", " "))
			if err != nil {
				return list{}, false, err
			}
			found.names = append(found.names, read)
			name.Reset()
			if c == ']' {
				return found.endedBy(strings.TrimSpace(text[i+1:]))
			}
		default:
			name.WriteByte(c)
			if strings.IndexByte("[({", c) >= 0 {
				depth++
			} else if strings.IndexByte("])}", c) >= 0 {
				depth = max(0, depth-1)
			}
		}
	}
	return list{}, false, errors.New("the list is not closed; end it with ], and quote a name that has a lone bracket")
}

// endedBy finishes a list whose closing bracket has the rest after it.
func (l list) endedBy(rest string) (found list, isList bool, err error) {
	switch {
	case rest == "":
		return l, true, nil
	case rest[0] == '#' && !strings.Contains(rest, "\n"):
		l.comments = append(l.comments, rest)
		return l, true, nil
	case len(l.names) > 1 || rest[0] == ',' || rest[0] == ';':
		return list{}, false, fmt.Errorf("%q follows the list; take it out, or quote the name that it belongs to", rest)
	}
	return list{}, false, nil
}
