// Package textfile reads text as people save it, and replaces files in one step.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MiB is the unit in which limits are stated.
const MiB = 1 << 20

// Read returns the text of a file of at most limit bytes, as Decode gives it.
// A fault in the content is a *Fault.
func Read(path string, limit int64) (string, error) {
	data, err := ReadBytes(path, limit)
	if err != nil {
		return "", err
	}
	return Decode(path, data)
}

// ReadBytes returns the bytes of a file of at most limit bytes.
func ReadBytes(path string, limit int64) ([]byte, error) {
	// No read of a regular file has to wait, so it can go the short way of ReadFile.
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		file, err := openDirect(path)
		if err != nil {
			return nil, err
		}
		defer file.close()
		return ReadAll(path, file, limit)
	}
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(path, file, limit)
}

// ReadAll reads a stream of at most limit bytes. The name is for the error.
func ReadAll(name string, r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, &Fault{File: name, Line: 1, Cause: fmt.Sprintf("is larger than the limit of %d MiB", limit/MiB)}
	}
	return data, nil
}

// Decode turns bytes into text with no byte order mark and with "\n" line ends.
func Decode(name string, data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", fmt.Errorf("decode %s: %w", name, err)
	}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return "", &Fault{File: name, Line: number, Cause: "is not UTF-8 text; save the file as UTF-8"}
		}
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	return strings.ReplaceAll(text, "\r", "\n"), nil
}

// Fault is something wrong at one line of a file.
type Fault struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Cause string `json:"message"`
}

func (f *Fault) Error() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Cause) }

// ConflictCause starts the cause of a fault that is one of git's conflict markers.
const ConflictCause = "a git conflict marker"

// IsConflict reports whether the fault is one of git's conflict markers.
func (f Fault) IsConflict() bool { return strings.HasPrefix(f.Cause, ConflictCause) }

// IsConflictMarker reports whether a line, without its end, is one that git puts around the sides of a conflict.
func IsConflictMarker(line string) bool {
	marker, _, _ := strings.Cut(line, " ")
	return slices.Contains([]string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, marker)
}

// AsFault returns the Fault in err, or nil.
func AsFault(err error) *Fault {
	fault, _ := errors.AsType[*Fault](err)
	return fault
}
