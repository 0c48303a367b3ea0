package board

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// teamUp pushes the project to a new bare remote, and returns the clone of a colleague, Bo.
func (p *project) teamUp() *project {
	p.Helper()
	p.write(".dotclaude/config.yaml", "team: origin\n")
	p.sh(`git init -q --bare -b main ../origin && git remote add origin ../origin &&
		git add -A && git commit -qm Share && git push -q origin main && git clone -q ../origin ../bo &&
		git -C ../bo config user.name bo`)
	bo := &project{TB: p.TB, dir: filepath.Join(p.dir, "..", "bo"), start: p.start, now: p.now}
	bo.variables = map[string]string{"USER": "bo", "GIT_AUTHOR_NAME": "bo"}
	bo.exits(0, "sync")
	return bo
}

// editClaim sets fields of the first claim on a package with the id, as anyone who may push to the remote can.
func (p *project) editClaim(pkg string, fields map[string]any) {
	p.Helper()
	file := filepath.Join(p.dir, "..", "team.json")
	p.sh("git -C ../origin show refs/dotclaude/team:team.json >../team.json")
	text, err := os.ReadFile(file)
	p.must(err)
	var ledger map[string]any
	p.must(json.Unmarshal(text, &ledger))
	claims, _ := ledger["claims"].([]any)
	for _, entry := range claims {
		if claim, _ := entry.(map[string]any); claim["package"] == pkg {
			maps.Copy(claim, fields)
			break
		}
	}
	text, err = json.Marshal(ledger)
	p.must(err)
	p.must(os.WriteFile(file, text, 0o666))
	p.sh(`cd ../origin && ref=refs/dotclaude/team &&
		tree=$(printf '100644 blob %s\tteam.json\n' "$(git hash-object -w ../team.json)" | git mktree) &&
		git update-ref $ref "$(git commit-tree -p $ref -m Edit "$tree")"`)
}

const (
	inOtherClones = "In other clones"
	offerP1       = "dotclaude spec implement login/P1"
)

func TestAPackageThatAnotherCloneHasIsShownAndNotOffered(t *testing.T) {
	p := planned(t)
	p.draft("audit", "audit", "# Log each lockout\n", "### REQ-2: A log\n\nEach lockout is logged.\n")
	p.brief("audit/P1", "lock", "Write the log", 1, "", "REQ-2")
	p.plan("audit")
	lacks(t, p.words("/"), inOtherClones)
	bo := p.teamUp()
	has(t, p.words("/"), "2 idle", inOtherClones, "never fetched from origin", "dotclaude sync")
	p.exits(0, "sync")
	has(t, p.words("/"), offerP1, "No other clone had a claim", "Fetched from origin just now")
	lacks(t, p.words("/changes/login"), inOtherClones)

	bo.at(5).spec("implement", "login/P1")
	tab := p.at(10).openTab("/")
	tab.settle()
	p.exits(0, "sync")
	has(t, tab.poll(), "src/lock")

	// The pages need no remote.
	p.at(30).sh("mv ../origin ../away")
	machine, err := os.Hostname()
	p.must(err)
	machine, _, _ = strings.Cut(machine, ".")
	has(t, p.words("/"), nothingWaits)
	for _, path := range []string{"/", "/changes/login", "/changes/login/P1", "/changes/audit", "/changes/audit/P1"} {
		page := p.words(path)
		has(t, page, inOtherClones+" 1 claimed login/P1", " on "+machine, "src/lock 25m ago",
			"Fetched from origin 20m ago", "dotclaude sync")
		lacks(t, page, "spec implement", "2 idle", "1 idle")
	}
	lacks(t, p.words("/changes/login/P1"), "has not begun")
	has(t, p.exits(0, "board", "--export", "-"), `id="team"`, "src/lock", `id="login::team"`)
	p.followLinks("/")
	p.sh("mv ../away ../origin")

	// The merge frees its paths for the other change.
	bo.at(31).finish("login/P1", "lock")
	p.at(32).exits(0, "sync")
	page := p.words("/")
	has(t, page, "Needs a person 1 idle audit", "done there login/P1", "this clone lacks that merge")
	lacks(t, page, offerP1)
	lacks(t, p.words("/changes/audit"), inOtherClones)
}

func TestAPackageThatWasTakenOverNeedsNobodyHere(t *testing.T) {
	p := planned(t)
	bo := p.teamUp()
	p.spec("implement", "login/P1")
	p.verify("login/P1", "lock", "FAIL")
	page := p.words("/")
	has(t, page, "verify failed login/P1", "No other clone had a claim")

	bo.spec("implement", "login/P1", "--note", "I know this one.")
	p.exits(0, "sync")
	page = p.words("/")
	has(t, page, nothingWaits, "claimed login/P1", "I know this one.")
	lacks(t, page, offerP1)
}

func TestAClaimSaysWhetherItLapsedOrWaitsForAPerson(t *testing.T) {
	p := planned(t)
	p.teamUp().spec("implement", "login/P1")
	p.editClaim("P1", map[string]any{"lease": 60})
	p.exits(0, "sync")
	has(t, p.words("/"), nothingWaits, "claimed login/P1", "a runner")
	p.at(2).exits(0, "sync")
	has(t, p.words("/"), "idle login", offerP1, "lapsed login/P1", "free to take")
	p.editClaim("P1", map[string]any{"stuck": true})
	p.exits(0, "sync")
	has(t, p.words("/"), nothingWaits, "stuck login/P1", "waits for a person there")
}

func TestMarkupInAClaimIsText(t *testing.T) {
	p := planned(t)
	p.teamUp().spec("implement", "login/P1")
	const name = "<script>x</script>" // the ledger cuts a long one
	p.editClaim("P1", map[string]any{"by": name, "machine": name, "note": script, "paths": []string{"<img src=x>"}})
	p.exits(0, "sync")
	for _, path := range []string{"/", "/changes/login", "/changes/login/P1"} {
		has(t, p.words(path), inOtherClones, name+" on "+name, "<img src=x>", script)
		lacks(t, p.get(path, http.StatusOK), "<img", "<script>")
	}

	// A package that this clone lacks has no page to lead to.
	p.editClaim("P1", map[string]any{"package": "P9"})
	p.exits(0, "sync")
	has(t, p.words("/"), "claimed login/P9")
	p.followLinks("/")
}
