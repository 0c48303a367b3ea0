package usage

import (
	"errors"
	"io/fs"
	"time"

	"github.com/tidwall/gjson"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
)

// legacyFile is where the original dotclaude's status line appends its samples.
const legacyFile = project.Dir + "/rate-limits.jsonl"

// fromLegacyFile returns the allowance by the last line of legacyFile.
func fromLegacyFile(p *project.Project) Allowance {
	limit := hostCap(p.Getenv)
	unreadable := Allowance{Agents: 1, Cap: limit, Reason: legacyFile + " cannot be read"}
	text, err := textfile.Read(p.Path(legacyFile), textfile.MiB)
	if errors.Is(err, fs.ErrNotExist) {
		return allow(nil, limit, p.Now())
	}
	if err != nil {
		return unreadable
	}
	var last gjson.Result
	gjson.ForEachLine(text, func(line gjson.Result) bool {
		last = line
		return true
	})
	if !last.IsObject() || !gjson.Valid(last.Raw) {
		return unreadable
	}
	sample := fromRateLimits(time.UnixMilli(last.Get("savedAt").Int()), last.Get("rate_limits"))
	return allow(&sample, limit, p.Now())
}
