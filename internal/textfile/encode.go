package textfile

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// EncodeLike writes text with the encoding and the line ends of a file's bytes, to be added to them.
func EncodeLike(file []byte, text string) []byte {
	encoding := unicode.UTF8
	switch {
	case bytes.HasPrefix(file, []byte{0xff, 0xfe}):
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(file, []byte{0xfe, 0xff}):
		encoding = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	encode := func(text string) []byte {
		data, _ := encoding.NewEncoder().Bytes([]byte(text)) // these encoders replace what they cannot write
		return data
	}
	if bytes.Contains(file, encode("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return encode(text)
}
