package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLastReply(t *testing.T) {
	const older = `{"type":"assistant","message":{"model":"old","usage":{"input_tokens":5}}}` + "\n"
	const reply = `{"type":"assistant","message":{"model":"m","usage":{"input_tokens":1,"cache_creation_input_tokens":20,"cache_read_input_tokens":300,"output_tokens":4000}}}` + "\n"
	found := Reply{Model: "m", Tokens: 321}
	for name, test := range map[string]struct {
		text string
		want Reply
	}{
		"empty":                {"", Reply{}},
		"no reply yet":         {`{"type":"user"}` + "\n", Reply{}},
		"the newest":           {older + reply, found},
		"behind a long result": {older + reply + `{"type":"user","text":"` + strings.Repeat("x", 1<<20) + `"}` + "\n", found},
		"behind a torn line":   {reply + older[:len(older)-3], found},
		"behind an API error":  {reply + `{"type":"assistant","message":{"model":"<synthetic>","usage":{"input_tokens":0}}}`, found},
	} {
		path := filepath.Join(t.TempDir(), "t.jsonl")
		if err := os.WriteFile(path, []byte(test.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := LastReply(path); err != nil || got != test.want {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, err, test.want)
		}
	}
}
