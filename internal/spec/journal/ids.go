package journal

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// Skim is Read for a caller that needs only Lines and Faults, as every move and `status` do. A journal
// as Append wrote it is not decoded, which would take a tenth of such a command's time.
func Skim(root, file, name string) Log {
	const limit = 8 << 20
	path := filepath.Join(root, file)
	if info, err := os.Stat(path); err != nil || info.Size() > limit {
		return Read(root, file, name)
	}
	data, err := os.ReadFile(path)
	log, number := Log{File: file, Lines: map[string]int{}}, 0
	for line := range strings.Lines(string(data)) {
		if number++; line == header+"\n" {
			continue
		}
		id := gjson.Get(line, "id").Str
		if id == "" || !gjson.Valid(line) {
			return Read(root, file, name)
		}
		log.Lines[id] = number
	}
	return unreadable(log, file, 1, err)
}
