package headless

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"dotclaude/store"
)

func TestAVerdictIsReadAsItWasMeant(t *testing.T) {
	rejection := func(decision store.Decision, findings ...string) Verdict {
		return Verdict{Verdict: store.Reject, Findings: findings, Decision: decision}
	}
	const code = store.DecisionFixCode
	const silent = "The reviewer rejected the work, and did not say why."
	for text, want := range map[string]Verdict{
		`{"verdict":" Approve","reason":"fine"}`:                     {Verdict: store.Approve, Reason: "fine"},
		`{"verdict":"reject","findings":["a"," "],"reason":"b"}`:     rejection(code, "a", "b"),
		`{"verdict":"REJECT","findings":"a"}`:                        rejection(code, "a"),
		`{"verdict":"reject","findings":[{"line":1}]}`:               rejection(code, `{"line":1}`),
		`{"verdict":"reject","reason":"a","decision":"revise-spec"}`: rejection(store.DecisionReviseSpec, "a"),
		`{"verdict":"reject"}`:                                       rejection(code, silent),
	} {
		if got, err := ParseVerdict(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"", "approve", `"approve"`, `{}`, `{"verdict":true}`, `{"verdict":"approve"} but no`, `{"verdict":"approved?"}`,
	} {
		if got, err := ParseVerdict(text); err == nil {
			t.Errorf("%s is read as %+v", text, got)
		}
	}
}

func TestALogKeepsItsStartAndItsEnd(t *testing.T) {
	path := filepath.Join(t.TempDir(), "agent.log")
	log, err := createLog(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, letter := range "abcde" {
		fmt.Fprint(log, strings.Repeat(string(letter), logHalf))
	}
	if err := log.Close(); err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf("%s\n[%d bytes are left out]\n%s",
		strings.Repeat("a", logHalf), 3*logHalf, strings.Repeat("e", logHalf))
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the log has %d bytes, want %d: %v", len(got), len(want), err)
	}
}

func TestOnlyTheNewestLogsAreKept(t *testing.T) {
	dir := t.TempDir()
	for n := range logsKept + 2 {
		log, err := createLog(filepath.Join(dir, fmt.Sprintf("%03d.log", n)))
		if err != nil {
			t.Fatal(err)
		}
		log.Close()
	}
	logs, err := os.ReadDir(dir)
	if err != nil || len(logs) != logsKept || logs[0].Name() != "002.log" {
		t.Errorf("kept %d from %s on: %v", len(logs), logs[0].Name(), err)
	}
}

func TestOutputIsReadInLinesAndAnEndlessOneIsLeftOut(t *testing.T) {
	var lines []string
	w := &lineWriter{take: func(line []byte) { lines = append(lines, string(line)) }}
	for _, piece := range []string{"o", "ne\r\ntw", "o\n", strings.Repeat("x", maxLine), "x\nthree"} {
		fmt.Fprint(w, piece)
	}
	w.flush()
	if !slices.Equal(lines, []string{"one", "two", "three"}) {
		t.Errorf("got %.100q", lines)
	}
}

// Each host's watcher gets its lines from a lineWriter, so this shows for all that the size of a write does not matter.
func FuzzLines(f *testing.F) {
	f.Add("one\r\n\ntwo\nthree", uint8(3))
	f.Fuzz(func(t *testing.T, output string, size uint8) {
		var got, want []string
		for line := range strings.Lines(output) {
			want = append(want, strings.TrimRight(line, "\r\n"))
		}
		w := &lineWriter{take: func(line []byte) { got = append(got, string(line)) }}
		for piece := range slices.Chunk([]byte(output), int(size)+1) {
			_, _ = w.Write(piece)
		}
		w.flush()
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
