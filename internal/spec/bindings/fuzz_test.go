package bindings

import (
	"strings"
	"testing"

	"dotclaude/internal/sys/textfile"
)

func FuzzWhatIsAcceptedSurvivesBeingWritten(f *testing.F) {
	for _, saved := range []string{
		"# Ours.\n\nREQ-2: [x, 'y'] # why\n\nREQ-9:\n- z # slow\n  # more\n",
		"\ufeffreq-007 ： a\r\n\"REQ-8\": ~\r\nREQ-7: [a, t.py::add[1,2]]\r\n",
		"---\n  REQ-1:\n    - a long\n      name\n    - \"b\\xff\"\n  REQ-3: [\n    c, # first\n    d\n  ]\n...",
		"REQ-7:\n<<<<<<< HEAD\n  - a\n",
		"\xff\xfeR\x00E\x00Q\x00-\x001\x00:\x00a\x00",
	} {
		f.Add([]byte(saved))
	}
	f.Fuzz(func(t *testing.T, saved []byte) {
		text, err := textfile.Decode("f", saved)
		if err != nil {
			return
		}
		read := newFile("f", text)
		for _, fault := range read.Faults {
			if fault.Line < 1 || fault.Line > len(read.lines) {
				t.Fatalf("%q has no line for the fault %v", text, fault)
			}
		}
		if len(read.Faults) > 0 {
			return
		}
		expectBindings(t, read, read.Set())

		var joined strings.Builder
		sections, _ := Sections("f", text)
		for _, section := range sections {
			joined.WriteString(section.Text)
		}
		if joined.String() != read.Text() {
			t.Fatalf("the sections of %q make %q", text, joined.String())
		}

		fresh := newFile("f", "")
		for _, entry := range read.Entries {
			for _, test := range entry.Tests() {
				fresh.Add(entry.Number, test)
			}
			expectEditsToSpareTheRest(t, text, entry)
		}
		expectBindings(t, fresh, read.Set())
	})
}

// expectEditsToSpareTheRest edits one entry of a file in several ways, and reads the file back after each.
func expectEditsToSpareTheRest(t *testing.T, text string, entry Entry) {
	t.Helper()
	for _, number := range []int64{entry.Number, 5} {
		file := newFile("f", text)
		want := file.Set()
		want.Add(Entry{Number: number}.ID(), "new")
		file.Add(number, "new")
		expectBindings(t, file, want)
	}
	file := newFile("f", text)
	want := file.Set()
	delete(want, entry.ID())
	file.Drop(entry.Number)
	expectBindings(t, file, want)

	file = newFile("f", text)
	for _, test := range file.Tests(entry.Number) {
		file.Remove(entry.Number, test)
	}
	expectBindings(t, file, want)
}
