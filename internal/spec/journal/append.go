package journal

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Lacking returns the events that the log does not hold.
func (l Log) Lacking(events []store.Event) []store.Event {
	var lacking []store.Event
	for _, event := range events {
		if l.Lines[event.ID] == 0 {
			lacking = append(lacking, event)
		}
	}
	return lacking
}

// Append adds events to the journal at path, durably, and first cuts off a torn last line.
// The caller keeps other writers away.
func Append(path string, events []store.Event) error {
	var lines strings.Builder
	for _, event := range events {
		lines.WriteString(event.Line() + "\n")
	}
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil {
		return err
	}
	if textfile.IsUTF16(old) {
		// git cannot merge UTF-16 by line, so such a file becomes UTF-8 again.
		text, err := textfile.Decode(path, old)
		if err != nil {
			return err
		}
		return textfile.Replace(path, []byte(strings.TrimRight(text, "\n")+"\n"+lines.String()))
	}

	keep, text := len(old), lines.String()
	if last := old[bytes.LastIndexAny(old, "\r\n")+1:]; torn(bytes.Trim(last, "\x00")) {
		keep -= len(last)
	} else if len(last) > 0 {
		text = "\n" + text
	}
	if keep == 0 {
		text = header + "\n" + text
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	if keep < len(old) {
		err = file.Truncate(int64(keep))
	}
	if err == nil {
		_, err = file.WriteString(text)
	}
	return errors.Join(err, file.Sync(), file.Close())
}
