package journal

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// skimLimit is the size up to which a journal is kept in memory. A larger one is streamed.
const skimLimit = 8 << 20

// File is a journal on disk, read once for all that a move does with it. Its Log has Lines and Faults, and may lack
// the Events: decoding those would take a tenth of the time of a move or of `status`.
type File struct {
	Log
	root, name string
	// info is nil if there was no file, and data is nil if it was over the skimLimit.
	info fs.FileInfo
	data []byte
}

// Open reads the file, which is relative to root. name is the change's, as for Read. Where no file is, it is empty.
func Open(root, file, name string) *File {
	f := &File{Log: Log{File: file}, root: root, name: name}
	info, err := os.Stat(f.path())
	if err != nil {
		f.Log = unreadable(f.Log, file, 1, err)
		return f
	}
	f.info = info
	if info.Size() > skimLimit || !info.Mode().IsRegular() {
		f.Log = Read(root, file, name)
		return f
	}
	f.data, err = textfile.ReadFile(f.path())
	f.Log = unreadable(skim(f.data, file, name), file, 1, err)
	return f
}

// skim finds the id of each line. It falls back to Parse unless all lines are as Append writes them.
func skim(data []byte, file, name string) Log {
	log := Log{File: file, Lines: map[string]int{}}
	number := 0
	for line := range strings.Lines(string(data)) {
		number++
		if line == header+"\n" {
			continue
		}
		id := gjson.Get(line, "id").Str
		if id == "" || !gjson.Valid(line) {
			return Parse(bytes.NewReader(data), file, name)
		}
		log.Lines[id] = number
	}
	return log
}

func (f *File) path() string { return filepath.Join(f.root, f.File) }

// Exists reports whether there was a file.
func (f *File) Exists() bool { return f.info != nil }

// Has reports whether the journal has the event with the id.
func (f *File) Has(id string) bool { return f.Lines[id] > 0 }

// Current returns the journal as it is now. It reads the file again only if that has changed.
func (f *File) Current() *File {
	info, err := os.Stat(f.path())
	if err == nil && f.Exists() && info.Size() == f.info.Size() && info.ModTime().Equal(f.info.ModTime()) {
		return f
	}
	return Open(f.root, f.File, f.name)
}

// Append adds events to the journal, durably, and first cuts off a torn last line. The caller has kept other
// writers away since the file was opened or found Current.
func (f *File) Append(events []store.Event) error {
	old, err := f.content()
	if err != nil {
		return err
	}
	var lines strings.Builder
	for _, event := range events {
		lines.WriteString(event.Line() + "\n")
	}
	if !textfile.IsUTF16(old) {
		return appendLines(f.path(), old, lines.String())
	}
	// git cannot merge UTF-16 by line, so such a file becomes UTF-8 again.
	text, err := textfile.Decode(f.path(), old)
	if err != nil {
		return err
	}
	return textfile.Replace(f.path(), []byte(strings.TrimRight(text, "\n")+"\n"+lines.String()))
}

// content returns the bytes of the file. If there is none, it makes its folder.
func (f *File) content() ([]byte, error) {
	switch {
	case !f.Exists():
		return nil, os.MkdirAll(filepath.Dir(f.path()), 0o777)
	case f.data == nil:
		return textfile.ReadFile(f.path())
	}
	return f.data, nil
}

func appendLines(path string, old []byte, lines string) error {
	keep := len(old)
	last := old[bytes.LastIndexAny(old, "\r\n")+1:]
	if torn(bytes.Trim(last, "\x00")) {
		keep -= len(last)
	} else if len(last) > 0 {
		lines = "\n" + lines
	}
	if keep == 0 {
		lines = header + "\n" + lines
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer file.Close() // Sync reports what a failed write would
	if keep < len(old) {
		if err := file.Truncate(int64(keep)); err != nil {
			return err
		}
	}
	if _, err := file.WriteString(lines); err != nil {
		return err
	}
	return file.Sync()
}

// In reports whether the journal was read in the checkout root.
func (f *File) In(root string) bool { return f.root == root }
