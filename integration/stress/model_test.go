package stress

import (
	"fmt"
	"slices"
	"strings"
)

// The model is written from the workflow's rules, and shares no code with the gates. It has one large
// change with two requirements. Each package works on a branch of its own, and a file outside the
// repository decides whether the next verify command passes.
type model struct {
	referee
	state string
	// versions has the version of each requirement in the file, and gatedVersions as it last passed the gate.
	versions      [2]int
	gatedVersions [2]int
	packages      []*modelPackage
	commits       int
	// independent says that config.yaml asks for an independent review.
	independent bool
}

type modelPackage struct {
	id   string
	owns string
	// granted has the paths that it was granted.
	granted []string
	// state is empty until a gate has passed its brief.
	state string
	dep   *modelPackage
	// requirement is an index of the model's versions.
	requirement int
	// covers is the version of its requirement that it was planned for.
	covers int
	// version is that of its verify command in the file, and gatedVersion as it last passed the gate.
	version      int
	gatedVersion int
	// failed says that its verify failed, and no decision has followed.
	failed bool
	// moved says that it gained a commit since its verify.
	moved       bool
	hasCommit   bool
	hasWorktree bool
}

func (p *modelPackage) is(states ...string) bool { return slices.Contains(states, p.state) }
func (p *modelPackage) isNew() bool              { return p.state == "" }
func (p *modelPackage) isOpen() bool             { return !p.is("", "done", "canceled") }
func (p *modelPackage) isDone() bool             { return p.state == "done" }
func (p *modelPackage) isInFlight() bool         { return p.is("doing", "verified", "approved") }

func (p *modelPackage) overlaps(other *modelPackage) bool {
	return slices.ContainsFunc(other.paths(), p.touches)
}

func (p *modelPackage) paths() []string { return append([]string{p.owns}, p.granted...) }

// sharedPath is shared in config.yaml, so nobody holds it.
const sharedPath = "lock"

// touches reports whether p owns the path, something in it or a folder that has it.
func (p *modelPackage) touches(path string) bool {
	return path != sharedPath && slices.ContainsFunc(p.paths(), func(own string) bool {
		return isWithin(path, own) || isWithin(own, path)
	})
}

func isWithin(path, folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }

func (m *model) anyPackage(test func(*modelPackage) bool) bool {
	return slices.ContainsFunc(m.packages, test)
}

// drifted reports whether a package's brief or requirement was edited since its gate.
func (m *model) drifted(p *modelPackage) bool {
	return p.version != p.gatedVersion || p.covers != m.versions[p.requirement]
}

// changed reports whether a requirement was edited or a brief added since the gate.
func (m *model) changed() bool {
	return m.versions != m.gatedVersions || m.anyPackage((*modelPackage).isNew)
}

// firstUncovered returns the index of the first requirement that no package covers, or -1.
func (m *model) firstUncovered() int {
	for requirement, version := range m.versions {
		covered := m.anyPackage(func(p *modelPackage) bool {
			delivered := p.isDone() && p.covers == version
			return p.requirement == requirement && (p.isNew() || p.isOpen() || delivered)
		})
		if !covered {
			return requirement
		}
	}
	return -1
}

// pathIsHeld reports whether another package holds a path that p owns.
func (m *model) pathIsHeld(p *modelPackage) bool {
	return m.anyPackage(func(other *modelPackage) bool { return other != p && other.isInFlight() && p.overlaps(other) })
}

// coversAgain reports whether a done package delivered another version of p's requirement.
func (m *model) coversAgain(p *modelPackage) bool {
	return m.anyPackage(func(other *modelPackage) bool {
		return other.isDone() && other.requirement == p.requirement && other.covers != p.covers
	})
}

func (m *model) saveRequirements() {
	const body = "### REQ-1: One\n\nv%d\n\n### REQ-2: Two\n\nv%d\n"
	m.writeRequirements("a", "a", fmt.Sprintf(body, m.versions[0], m.versions[1]))
}

func (m *model) saveBrief(p *modelPackage) {
	dep := ""
	if p.dep != nil {
		dep = p.dep.id
	}
	m.writeBrief("a", p.id,
		"wave: "+strings.TrimPrefix(p.id, "P"),
		"deps: ["+dep+"]",
		"owns: ["+strings.Join(p.paths(), ", ")+"]",
		fmt.Sprintf("satisfies: [REQ-%d]", p.requirement+1),
		fmt.Sprintf(`verify: test ! -e "$HOME/fail" -a %d`, p.version))
}

// worktree returns the package's worktree, and makes it on first use.
func (m *model) worktree(p *modelPackage) string {
	dir := "../" + p.id
	if !p.hasWorktree {
		m.sh("git worktree add -q -b " + p.id + " " + dir)
		p.hasWorktree = true
	}
	return dir
}

func (m *model) commit(p *modelPackage) {
	m.commits++
	const script = "cd %s && mkdir -p %s && touch %[2]s/%d && git add -A && git commit -qm work"
	m.sh(fmt.Sprintf(script, m.worktree(p), p.owns, m.commits))
	p.hasCommit = true
	p.moved = p.is("verified", "approved")
}
