package textfile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Rewrite returns a file's bytes with its text, as Decode gives it, replaced by text. The encoding stays,
// and so do the bytes of the lines before and after the part that differs. If the number of lines stays, each keeps its end.
func Rewrite(file []byte, text string) []byte {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file) // Decode has read it before
	old, next := rawLines(string(decoded)), rawLines(text)
	same := func(a, b string) bool {
		body, end := cutEnd(a)
		other, otherEnd := cutEnd(b)
		return body == other && (end == "") == (otherEnd == "")
	}
	head, tail := 0, 0
	for head < min(len(old), len(next)) && same(old[head], next[head]) {
		head++
	}
	for head+tail < min(len(old), len(next)) && same(old[len(old)-1-tail], next[len(next)-1-tail]) {
		tail++
	}
	usual := "\n"
	if bytes.Contains(decoded, []byte("\r\n")) {
		usual = "\r\n"
	}
	lines := slices.Clone(old[:head])
	for i := head; i < len(next)-tail; i++ {
		body, end := cutEnd(next[i])
		if end != "" {
			end = usual
			if len(old) == len(next) {
				_, own := cutEnd(old[i])
				end = cmp.Or(own, usual)
			}
		}
		lines = append(lines, body+end)
	}
	lines = append(lines, old[len(old)-tail:]...)
	for i := 1; i < len(lines); i++ {
		// After a lone "\r", an empty line's "\n" would read as the rest of that line end.
		if lines[i] == "\n" && strings.HasSuffix(lines[i-1], "\r") {
			lines[i] = "\r"
		}
	}
	data, _ := encodingOf(file).NewEncoder().Bytes([]byte(strings.Join(lines, ""))) // these encoders replace what they cannot write
	return data
}

// rawLines splits text after each "\n", "\r\n" or lone "\r".
func rawLines(text string) (lines []string) {
	for text != "" {
		end := strings.IndexAny(text, "\r\n") + 1
		if end == 0 {
			end = len(text)
		} else if strings.HasPrefix(text[end-1:], "\r\n") {
			end++
		}
		lines, text = append(lines, text[:end]), text[end:]
	}
	return lines
}

func cutEnd(line string) (body, end string) {
	body = strings.TrimRight(line, "\r\n")
	return body, line[len(body):]
}

// encodingOf returns the encoding that a file's byte order mark names. Its encoder writes that mark again.
func encodingOf(file []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(file, []byte(markUTF16LE)):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(file, []byte(markUTF16BE)):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(file, []byte(markUTF8)):
		return unicode.UTF8BOM
	}
	return unicode.UTF8
}

// The byte order marks.
const (
	markUTF8    = "\ufeff"
	markUTF16LE = "\xff\xfe"
	markUTF16BE = "\xfe\xff"
)

// IsUTF16 reports whether a file starts with the byte order mark of UTF-16.
func IsUTF16(file []byte) bool {
	return bytes.HasPrefix(file, []byte(markUTF16LE)) || bytes.HasPrefix(file, []byte(markUTF16BE))
}
