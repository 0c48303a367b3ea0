package journal

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"dotclaude/store"
)

const sample = `{"schema":2}
{"at":"2026-10-01T10:00:00.000Z","state":"draft"}
{"at":"2026-10-01T10:01:00.000Z","package":"P1","state":"doing","note":"café"}
{"at":"2026-10-01T10:02:00.000Z","package":"P1","state":"doing","sha":"abc","verify":{"command":"a && b","exit":1}}
`

func parse(text string) Log { return Parse(strings.NewReader(text), "a.jsonl", "a") }

func TestAJournalMeansTheSameHoweverItIsSavedAndStillTakesALine(t *testing.T) {
	want := parse(sample).Events
	if last := want[2]; last.Seq != 3 || last.From != store.Doing || !last.Is(store.MoveVerify) {
		t.Fatalf("the last line reads as %+v", last)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	added := store.Event{At: Epoch, State: store.Canceled, ID: "x", From: store.Draft, Seq: 2, Move: "drop"}
	wantAppended := append(slices.Clone(want), added)
	for name, text := range map[string]string{
		"CRLF":             strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(sample, "\n", "\r"),
		"byte order mark":  "\ufeff" + sample,
		"UTF-16":           utf16,
		"blank lines":      strings.ReplaceAll(sample, "\n", " \n\n"),
		"no final newline": strings.TrimSuffix(sample, "\n"),
		"torn":             sample + `{"at":"2026","note":"caf` + "\xc3",
		"torn and merged":  strings.Replace(sample, "\n", "\n{\"at\":\n", 1),
		"zeros":            sample + "\x00\x00\x00",
	} {
		if log := parse(text); len(log.Faults) > 0 || !reflect.DeepEqual(log.Events, want) {
			t.Errorf("%s: %+v", name, log)
		}
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "a.jsonl"), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := Open(dir, "a.jsonl", "a").Append([]store.Event{added}); err != nil {
			t.Fatal(err)
		}
		log := Read(dir, "a.jsonl", "a")
		if len(log.Faults) > 0 || !reflect.DeepEqual(log.Events, wantAppended) {
			t.Errorf("%s, appended: %+v", name, log)
		}
	}
}

func TestABadLineIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		"not json":                                 "not an event in JSON",
		">>>>>>> theirs":                           "conflict marker",
		`{"schema":3}`:                             "schema 3",
		`{"state":"done"}`:                         "no state of a change",
		`{"state":"draft","at":"yesterday"}`:       "RFC 3339",
		`{"state":"done","package":"../x"}`:        "no id",
		`{"state":"archived","folder":"../x"}`:     "no id",
		`{"state":"draft","sha":"--output=x"}`:     "no id",
		`{"state":"draft","note":"caf` + "\xe9\"}": "UTF-8",
		`{"state":"draft","note":"` + strings.Repeat("x", store.MaxEventSize) + `"}`: "1 MiB",
	} {
		faults := parse(sample + line + "\n").Faults
		if len(faults) != 1 || faults[0].Line != 5 || !strings.Contains(faults[0].Cause, want) {
			t.Errorf("%.40s: %v", line, faults)
		}
	}
}

// Whatever is read must be written as lines that read back the same.
func FuzzParse(f *testing.F) {
	const reject = `{"id":"a","seq":4,"from":"verified","package":"P1","state":"doing",` +
		`"verdict":"reject","findings":["x"],"brief":{"owns":["a"]}}`
	f.Add(sample)
	f.Add(reject + "\n{")
	f.Fuzz(func(t *testing.T, text string) {
		written := format(parse(text))
		again := parse(written)
		if len(again.Faults) > 0 || format(again) != written {
			t.Errorf("%s came back as %s %v", written, format(again), again.Faults)
		}
	})
}

func format(log Log) string {
	var text strings.Builder
	for _, event := range log.Events {
		text.WriteString(event.Line() + "\n")
	}
	return text.String()
}
