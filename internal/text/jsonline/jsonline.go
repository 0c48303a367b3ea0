// Package jsonline writes a value as one line of JSON that people can read: `&&` and `<` stay as they are.
package jsonline

import (
	"encoding/json"
	"io"
	"strings"
)

// Write writes the value and a line end.
func Write(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// String returns the line without its end. The value must contain only text, finite numbers, lists, maps and
// structs.
func String(value any) string {
	var line strings.Builder
	_ = Write(&line, value) // such a value always encodes
	return strings.TrimSuffix(line.String(), "\n")
}
