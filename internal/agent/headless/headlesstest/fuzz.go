package headlesstest

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/text/printable"
)

// Fuzz plays any output to a reviewer's watcher, on a host that has run the hooks. The streams are its seeds.
func Fuzz(f *testing.F, watch func(*testing.T, headless.Job) headless.Watcher, streams ...string) {
	job := headless.Job{Role: headless.Reviewer, Folder: f.TempDir()}
	greet(f, job)
	f.Add("", "\x1b[31mError:\x1b[0m no login\n\x1b[0m\n", 1)
	for _, stream := range streams {
		for _, variant := range Variants(stream) {
			f.Add(variant, "", 0)
		}
		// A host goes on printing for a moment after it was told to end.
		for _, next := range streams {
			f.Add(stream+"\n"+next, "", 143)
		}
	}
	f.Fuzz(func(t *testing.T, stream, stderr string, exit int) { Check(t, watch(t, job), stream, stderr, exit) })
}

// Streams returns what the host prints in each of the cases.
func Streams(cases map[string]Case) []string {
	var streams []string
	for _, c := range cases {
		streams = append(streams, strings.Join(c.Lines, "\n"))
	}
	slices.Sort(streams)
	return streams
}

// Variants returns the stream, and copies in which one number or one text of a message is an awkward one.
// Mutating bytes seldom leads to those.
func Variants(stream string) []string {
	variants := []string{stream}
	replace := func(pattern string, values ...string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatchIndex(stream, -1) {
			for _, value := range values {
				variants = append(variants, stream[:match[2]]+value+stream[match[3]:])
			}
		}
	}
	replace(`":([\d.]+)`, "-1", "1e999", "9223372036854775807")
	replace(`(?i:message|text|result|command|output)":("(?:[^"\\]|\\.)*")`, `" "`, `"a\n\u001b[31mb"`)
	return variants
}

// Check plays a stream to the watcher, and fails the test for what must be true of no result.
func Check(t *testing.T, watcher headless.Watcher, stream, stderr string, exit int) {
	t.Helper()
	quitter, quits := watcher.(headless.Quitter)
	gaveUp := false
	for line := range strings.SplitSeq(stream, "\n") {
		watcher.Line([]byte(line))
		givesUp := quits && quitter.GivesUp()
		if gaveUp && !givesUp {
			t.Errorf("the agent is being ended, and the watcher forgets why at %q", line)
		}
		gaveUp = givesUp
	}
	got := watcher.Result(exit, stderr)
	finished := got.End == headless.Finished
	if got.End == "" || finished != (got.Why == "") {
		t.Errorf("the end %q has the reason %q", got.End, got.Why)
	}
	if !finished && got.Verdict != "" {
		t.Errorf("the end %q has a verdict", got.End)
	}
	if got.End != headless.Limited && !got.RetryAt.IsZero() {
		t.Errorf("the end %q has a time to try again", got.End)
	}
	if _, err := json.Marshal(got.Dollars); err != nil || got.Dollars < 0 || got.Tokens < 0 || got.Turns < 0 {
		t.Errorf("got $%g, %d tokens and %d turns", got.Dollars, got.Tokens, got.Turns)
	}
	const longest = 400
	for _, text := range append([]string{got.Why}, got.Denied...) {
		if text != printable.Line(text) || utf8.RuneCountInString(text) > longest {
			t.Errorf("%q is not one short line of plain text", text)
		}
	}
}

// CheckSample fails the test for a sample that could not be stored or shown.
func CheckSample(t *testing.T, sample usage.Sample) {
	t.Helper()
	for _, window := range []*usage.Window{sample.FiveHour, sample.SevenDay} {
		if _, err := json.Marshal(window); err != nil || (window != nil && window.Used < 0) {
			t.Errorf("a sample has the window %+v", *window)
		}
	}
}
