package stress

import (
	"regexp"
	"slices"
	"strings"
)

// reasons says for each refusal code of a move whether its cause is true.
type reasons map[string]bool

// codes returns the codes that the move must be refused with, sorted.
func (r reasons) codes() []string {
	if r["wrong-state"] {
		return []string{"wrong-state"} // it is never listed with another
	}
	var codes []string
	for code, isTrue := range r {
		if isTrue {
			codes = append(codes, code)
		}
	}
	slices.Sort(codes)
	return codes
}

// referee compares moves with what a model says of them.
type referee struct {
	*site
	// seen counts the moves that went through, and the refusals by code.
	seen map[string]int
}

// actAs makes the moves another person's, until the function that it returns is called.
func (m *referee) actAs(name string) (undo func()) {
	own := m.env
	m.env = append(slices.Clone(own), "DOTCLAUDE_ACTOR="+name)
	return func() { m.env = own }
}

var refusalCode = regexp.MustCompile(`refused \(([a-z-]+)\)`)

// expect runs a move, which must be refused for just the reasons that are true. It reports whether it went through.
func (m *referee) expect(words string, refusals reasons) bool {
	want := refusals.codes()
	wantExit := 0
	if len(want) > 0 {
		wantExit = 1
	}
	output, exit := m.try("spec "+words, "")
	var got []string
	for _, match := range refusalCode.FindAllStringSubmatch(output, -1) {
		got = append(got, match[1])
	}
	slices.Sort(got)
	got = slices.Compact(got)
	if !slices.Equal(got, want) || exit != wantExit {
		m.t.Fatalf("%s: want %v, got exit %d:\n%s", words, want, exit, output)
	}
	for _, code := range want {
		m.seen[code]++
	}
	if len(want) > 0 {
		return false
	}
	verb, _, _ := strings.Cut(words, " ")
	m.seen[verb]++
	return true
}

func flagIf(given bool, words string) string {
	if given {
		return " " + words
	}
	return ""
}

func (m *model) plan() bool {
	refusals := reasons{"wrong-state": m.state == "archived", "uncovered-requirement": m.firstUncovered() >= 0}
	if !m.expect("plan a", refusals) {
		return false
	}
	if m.anyPackage((*modelPackage).isNew) {
		switch m.state {
		case "specified":
			m.state = "planned"
		case "accepted":
			m.state = "implementing"
		}
	}
	for _, p := range m.packages {
		switch {
		case p.isNew():
			p.state = "planned"
		case p.is("verified", "approved") && m.drifted(p):
			p.state = "doing"
		}
		if p.isOpen() {
			p.gatedVersion = p.version
			p.covers = m.versions[p.requirement]
		}
	}
	m.gatedVersions = m.versions
	return true
}

func (m *model) implement(p *modelPackage, note, decision bool) {
	words := "implement a/" + p.id + flagIf(note, "--note x") + flagIf(decision, "--decision fix-code")
	refusals := reasons{
		"wrong-state":     !p.is("planned", "doing", "blocked"),
		"dep-open":        p.dep != nil && !p.dep.isDone(),
		"owns-busy":       m.pathIsHeld(p),
		"spec-changed":    m.drifted(p),
		"needs-decision":  p.failed && !decision,
		"already-started": p.is("doing") && !p.failed && !note,
		"needs-note":      p.is("blocked") && !note,
	}
	if m.expect(words, refusals) {
		p.state = "doing"
		p.failed = false
		m.state = "implementing"
	}
}

// expectVerified is expect for a move that runs the verify command if its gate lets it.
func (m *model) expectVerified(p *modelPackage, words string, passes bool, reached string, refusals reasons) {
	m.sh(`rm -f "$HOME/fail"`)
	if !passes {
		m.sh(`touch "$HOME/fail"`)
	}
	runsCommand := len(refusals.codes()) == 0
	refusals["verify-failed"] = runsCommand && !passes
	m.expect(words, refusals)
	if !runsCommand {
		return
	}
	p.moved = false
	p.failed = !passes
	p.state = "doing"
	if passes {
		p.state = reached
	}
}

func (m *model) verify(p *modelPackage, passes bool) {
	m.expectVerified(p, "verify a/"+p.id+" --in "+m.worktree(p), passes, "verified", reasons{
		"wrong-state":  !p.isInFlight(),
		"no-commits":   !p.hasCommit && !m.coversAgain(p),
		"spec-changed": m.drifted(p),
	})
}

func (m *model) merge(p *modelPackage, passes bool) {
	refusals := reasons{"wrong-state": !p.is("approved"), "commit-moved": p.moved, "spec-changed": m.drifted(p)}
	m.expectVerified(p, "merge a/"+p.id, passes, "done", refusals)
}

// approve is by the one who made every claim, or else by another person.
func (m *model) approve(p *modelPackage, byOther bool) {
	refusals := reasons{
		"wrong-state":  !p.is("verified"),
		"commit-moved": p.moved,
		"spec-changed": m.drifted(p),
		"self-review":  m.independent && !byOther,
	}
	if byOther {
		defer m.actAs("reviewer")()
	}
	if m.expect("review a/"+p.id+" approve", refusals) {
		p.state = "approved"
	}
}

func (m *model) reject(p *modelPackage, finding, decision bool) {
	words := "review a/" + p.id + " reject" + flagIf(finding, "--finding x") + flagIf(decision, "--decision fix-code")
	refusals := reasons{
		"wrong-state":    !p.is("verified", "approved"),
		"needs-finding":  !finding,
		"needs-decision": !decision,
	}
	if m.expect(words, refusals) {
		p.state = "doing"
	}
}

// setAside is a block or a drop.
func (m *model) setAside(p *modelPackage, words, state string) {
	if m.expect(words, reasons{"wrong-state": !p.isOpen()}) {
		p.state = state
		p.failed = false
	}
}

// grant leaves out the cases in which other edits wait for a gate, which the model does not follow file by file.
func (m *model) grant(p *modelPackage, path string) {
	if m.changed() || m.anyPackage(m.drifted) || m.firstUncovered() >= 0 {
		return
	}
	isNew := !slices.ContainsFunc(p.paths(), func(own string) bool { return isWithin(path, own) })
	isHeld := m.anyPackage(func(other *modelPackage) bool {
		return other != p && other.isInFlight() && other.touches(path)
	})
	refusals := reasons{"wrong-state": !p.isOpen(), "owns-busy": isNew && p.isInFlight() && isHeld}
	if m.expect("grant a/"+p.id+" "+path, refusals) && isNew {
		p.granted = append(p.granted, path)
		if p.isInFlight() {
			p.state = "doing"
		}
	}
}

// reopen takes a done package back to work, and its change out of the archive.
func (m *model) reopen(p *modelPackage) {
	if m.state == "archived" && !p.isDone() {
		if m.expect("reopen a --reason x", nil) {
			m.state = "accepted"
		}
		return
	}
	refusals := reasons{"wrong-state": !p.isDone(), "owns-busy": m.pathIsHeld(p)}
	if m.expect("reopen a/"+p.id+" --reason x", refusals) {
		m.state = "implementing"
		p.state = "doing"
		m.commit(p)
	}
}

func (m *model) accept() { m.finish("accept", "accepted", "planned", "implementing") }

func (m *model) archive() { m.finish("archive", "archived", "accepted") }

// finish is a move that takes the whole change to a state, from one of some others.
func (m *model) finish(verb, to string, from ...string) {
	open := m.anyPackage((*modelPackage).isOpen)
	refusals := reasons{
		"wrong-state":       !slices.Contains(from, m.state),
		"package-open":      open,
		"spec-changed":      m.changed(),
		"nothing-delivered": !open && !m.anyPackage((*modelPackage).isDone),
	}
	if m.expect(verb+" a", refusals) {
		m.state = to
	}
}
