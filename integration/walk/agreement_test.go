package walk

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"dotclaude/internal/view/steps"
)

// states returns what the store says of every change, package, event and requirement, without prose.
func (c *clone) states() string {
	// One query, since opening the store costs more than reading it.
	return c.read("sql", "--csv", `
		SELECT json_array('change', id, size, state, proven, verify, updated_at) FROM v_changes
		UNION ALL
		SELECT json_array('package', change_id, id, title, wave, state, proven, verify, deps, owns, satisfies)
		FROM v_packages
		UNION ALL
		SELECT json_array('requirement', change_id, id, capability, name, action)
		FROM v_requirements WHERE change_id IS NOT NULL
		UNION ALL
		SELECT json_array('event', change_id, package_id, seq, id, move, state, sha, proven) FROM v_events
		ORDER BY 1`)
}

// specDiff returns what archiving would write, or why that cannot be said.
func (c *clone) specDiff(change string) string {
	return strings.ReplaceAll(c.tryRead("spec", "diff", change, "--json").output, "},{", "},\n{")
}

func (c *clone) wantSame(other *clone, what, got, want string) {
	c.t.Helper()
	if got != want {
		patch := diff.Diff(other.name, []byte(want), c.name, []byte(got))
		c.fatalf("%s differs from that in %s:\n%s", what, other.name, patch)
	}
}

// checkRebuilt wants the store to equal one that is built from a copy of its files.
func (c *clone) checkRebuilt(change string) {
	rebuilt := c.at("rebuilt")
	c.check(os.RemoveAll(filepath.Join(rebuilt.dir, ".dotclaude")))
	c.check(os.CopyFS(filepath.Join(rebuilt.dir, ".dotclaude/spec"), os.DirFS(filepath.Join(c.dir, ".dotclaude/spec"))))
	c.wantSame(rebuilt, "the store", c.states(), rebuilt.states())
	if c.oracle.merged[change] {
		c.wantSame(rebuilt, "the diff of "+change, c.specDiff(change), rebuilt.specDiff(change))
	}
}

// checkAgreement wants each clone to show what a fresh one does.
func (w *team) checkAgreement(fresh *clone) {
	fresh.checkDelivered()
	states := fresh.states()
	for _, c := range w.clones {
		c.wantSame(fresh, "the store", c.states(), states)
	}
	for _, change := range fresh.openChanges() {
		want := fresh.specDiff(change)
		for _, c := range w.clones {
			c.wantSame(fresh, "the diff of "+change, c.specDiff(change), want)
		}
	}
	for _, change := range fresh.changes("true") {
		w.checkShown(fresh, ref{change: change})
		for _, pkg := range fresh.status(change).Packages {
			w.checkShown(fresh, ref{change, pkg.ID})
		}
	}
}

// checkShown compares `show --json` of a change or a package.
func (w *team) checkShown(fresh *clone, subject ref) {
	for _, c := range w.clones {
		got := c.show(subject)
		want := fresh.show(subject)
		dropUnseenProse(got, want, fresh.briefText(subject))
		c.wantSame(fresh, "`show` of "+subject.String(), c.indented(got), c.indented(want))
	}
}

// show leaves out what only the clone that ran a command can have.
func (c *clone) show(subject ref) map[string]any {
	var shown map[string]any
	c.readJSON(&shown, strings.Fields("spec show "+subject.change+" "+subject.pkg)...)
	delete(shown, "worktree")
	if failure, ok := shown["failure"].(map[string]any); ok {
		delete(failure, "output")
	}
	return shown
}

// briefText returns the file of a package's brief, also in the archive.
func (c *clone) briefText(pkg ref) string {
	for _, file := range c.glob(ref{"archive/*-" + pkg.change, pkg.pkg}.brief()) {
		return c.text(file)
	}
	return c.text(pkg.brief())
}

// dropUnseenProse takes out of both what one clone never saw. It shows no text for such a requirement, and the file
// for such a brief.
func dropUnseenProse(a, b map[string]any, briefFile string) {
	if a["brief"] != b["brief"] && (a["brief"] == briefFile || b["brief"] == briefFile) {
		for _, key := range []string{"brief", "goal"} {
			delete(a, key)
			delete(b, key)
		}
	}
	ofA, _ := a["requirements"].([]any)
	ofB, _ := b["requirements"].([]any)
	for i := range min(len(ofA), len(ofB)) {
		inA := ofA[i].(map[string]any)
		inB := ofB[i].(map[string]any)
		if inA["text"] == "" || inB["text"] == "" {
			delete(inA, "text")
			delete(inB, "text")
		}
	}
}

func (c *clone) indented(value any) string {
	data, err := json.MarshalIndent(value, "", "  ")
	c.check(err)
	return string(data) + "\n"
}

// checkArchives archives the change in every clone, if that is its step. All must write the same living specs.
func (w *team) checkArchives(change string, fresh *clone) {
	want := fresh.status(change).Steps[0]
	all := append(slices.Clone(w.clones), fresh)
	for _, c := range all {
		got := c.status(change).Steps[0]
		c.wantSame(fresh, "the step of "+change, got.String(), want.String())
	}
	if want.Kind != steps.Archive {
		return
	}
	for _, c := range all {
		c.take(want, true)
	}
	for _, c := range w.clones {
		c.wantSame(fresh, "what archive wrote", c.livingSpecs(), fresh.livingSpecs())
	}
	w.seen.add("archive in every clone")
}

func (c *clone) livingSpecs() string {
	var text strings.Builder
	for _, file := range c.glob(specsDir + "/*.md") {
		text.WriteString(file + "\n" + c.text(file))
	}
	return text.String()
}
