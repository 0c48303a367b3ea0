package jsonedit

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

// layout is how a file spaces its values. With no line end, it is all on one line.
type layout struct{ lineEnd, indent, afterColon string }

func layoutOf(root hujson.Value, source []byte) layout {
	found := layout{lineEnd: "\n", indent: "  ", afterColon: " "}
	if bytes.Contains(source, []byte("\r\n")) {
		found.lineEnd = "\r\n"
	}
	members := root.Value.(*hujson.Object).Members
	if len(members) == 0 {
		return found
	}
	found.lineEnd, found.indent = lastLine(members[len(members)-1].Name.BeforeExtra)
	if len(members[0].Value.BeforeExtra) == 0 {
		found.afterColon = ""
	}
	return found
}

// lastLine splits white space into its last line end and the indentation after that.
func lastLine(space hujson.Extra) (lineEnd, indent string) {
	before := strings.TrimRight(string(space), " \t")
	for _, end := range []string{"\r\n", "\n", "\r"} {
		if strings.HasSuffix(before, end) {
			return end, string(space[len(before):])
		}
	}
	return "", ""
}

// spaced lays JSON out like the rest of the file, for a place at a depth.
func (l layout) spaced(value string, depth int) (string, error) {
	if l.lineEnd == "" {
		return value, nil
	}
	var text bytes.Buffer
	err := json.Indent(&text, []byte(value), strings.Repeat(l.indent, depth), l.indent)
	return strings.ReplaceAll(text.String(), "\n", l.lineEnd), err
}

// lineStart returns the space that starts a line at a depth.
func (l layout) lineStart(depth int) hujson.Extra {
	return hujson.Extra(l.lineEnd + strings.Repeat(l.indent, depth))
}

// afterComma returns the space between a comma and a new item, given the space before its neighbour.
func (l layout) afterComma(neighbour hujson.Extra) hujson.Extra {
	lineEnd, indent := lastLine(neighbour)
	if lineEnd == "" {
		return hujson.Extra(l.afterColon)
	}
	return hujson.Extra(lineEnd + indent)
}
