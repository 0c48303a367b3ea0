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

// Rewrite returns a file's bytes with its text, as Decode gives it, replaced by text. The encoding stays, and so do
// the bytes of the lines before and after the part that differs. If the number of lines stays, each keeps its end.
func Rewrite(file []byte, text string) []byte {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file) // Decode has read it before
	oldLines, newLines := rawLines(string(decoded)), rawLines(text)
	head, tail := commonLines(oldLines, newLines)
	usualEnd := "\n"
	if bytes.Contains(decoded, []byte("\r\n")) {
		usualEnd = "\r\n"
	}

	lines := slices.Clone(oldLines[:head])
	for i := head; i < len(newLines)-tail; i++ {
		body, end := cutEnd(newLines[i])
		switch {
		case end == "":
			lines = append(lines, body)
		case len(oldLines) == len(newLines):
			_, oldEnd := cutEnd(oldLines[i])
			lines = append(lines, body+cmp.Or(oldEnd, usualEnd))
		default:
			lines = append(lines, body+usualEnd)
		}
	}
	lines = append(lines, oldLines[len(oldLines)-tail:]...)

	for i := 1; i < len(lines); i++ {
		// After a lone "\r", an empty line's "\n" would read as the rest of that line end.
		if lines[i] == "\n" && strings.HasSuffix(lines[i-1], "\r") {
			lines[i] = "\r"
		}
	}
	encoder := encodingOf(file).NewEncoder()
	data, _ := encoder.Bytes([]byte(strings.Join(lines, ""))) // these encoders replace what they cannot write
	return data
}

// commonLines counts the lines that two texts share at their start, and then at their end.
func commonLines(a, b []string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && sameLine(a[head], b[head]) {
		head++
	}
	for head+tail < shorter && sameLine(a[len(a)-1-tail], b[len(b)-1-tail]) {
		tail++
	}
	return head, tail
}

// sameLine reports whether two lines differ at most in the kind of their line end.
func sameLine(a, b string) bool {
	bodyA, endA := cutEnd(a)
	bodyB, endB := cutEnd(b)
	return bodyA == bodyB && (endA == "") == (endB == "")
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
		lines = append(lines, text[:end])
		text = text[end:]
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
