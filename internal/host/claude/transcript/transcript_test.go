package transcript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLastReply(t *testing.T) {
	const (
		older = `{"type":"assistant","message":{"model":"old","usage":{"input_tokens":5}}}` + "\n"
		reply = `{"type":"assistant","message":{"model":"m","usage":{"input_tokens":1,` +
			`"cache_creation_input_tokens":20,"cache_read_input_tokens":300,"output_tokens":4000}}}` + "\n"
		apiError = `{"type":"assistant","message":{"model":"<synthetic>","usage":{"input_tokens":0}}}`
	)
	longResult := `{"type":"user","text":"` + strings.Repeat("x", 1<<20) + `"}` + "\n"
	found := Reply{Model: "m", Tokens: 321}
	tests := []struct {
		name, text string
		want       Reply
	}{
		{"empty", "", Reply{}},
		{"no reply yet", `{"type":"user"}` + "\n", Reply{}},
		{"the newest", older + reply, found},
		{"behind a long result", older + reply + longResult, found},
		{"behind a partly written line", reply + older[:len(older)-3], found},
		{"behind an API error", reply + apiError, found},
	}
	for _, test := range tests {
		path := filepath.Join(t.TempDir(), "t.jsonl")
		if err := os.WriteFile(path, []byte(test.text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := LastReply(path)
		if err != nil || got != test.want {
			t.Errorf("%s: got %+v, %v; want %+v", test.name, got, err, test.want)
		}
	}
}
