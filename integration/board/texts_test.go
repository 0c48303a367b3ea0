package board

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"dotclaude/internal/spec/specfile"
)

// undelivered has an archived change whose packages for an amendment, a removal and an addition were dropped.
func undelivered(t testing.TB) *project {
	p := newProject(t, time.Now().Add(-time.Hour))
	p.archiveAPIKeys()
	p.at(30).draft("tighten", "auth", "# Tighten keys\n",
		"### REQ-3: Keys are logged\n\nEach use is logged.\n\n### REQ-4: Keys rotate\n\nA new one comes monthly.\n")
	p.spec("amend", "tighten", "REQ-2")
	p.spec("amend", "tighten", "REQ-1", "--remove", "--reason", "Passkeys replace them.")
	p.sh("f=.dotclaude/spec/changes/tighten/requirements/auth.md; sed s/365/90/ $f > new && mv new $f")
	p.brief("tighten/P1", "log", "Log keys", 1, "", "REQ-3")
	p.brief("tighten/P2", "keys", "Expire and rotate", 1, "", "REQ-1, REQ-2, REQ-4")
	p.plan("tighten")
	p.spec("implement", "tighten/P1")
	p.at(40).finish("tighten/P1", "log")
	p.spec("drop", "tighten/P2", "--reason", "Not this year.")
	p.spec("accept", "tighten")
	p.spec("archive", "tighten")
	return p
}

func TestHistoryMarksWhatWasNotDelivered(t *testing.T) {
	p := undelivered(t)
	for id, noun := range map[string]string{"REQ-1": "Removal", "REQ-2": "Amendment", "REQ-4": "Addition"} {
		page := p.words("/requirements/" + id)
		has(t, page, noun+" proposed by tighten", "undelivered", "canceled P2")
		lacks(t, page, "Amended by", "Removed by", "Added by tighten")
		has(t, p.exits(0, "spec", "history", id),
			strings.ToLower(noun)+" proposed by tighten (archived), undelivered, so left out of the living specs")
		has(t, p.exits(0, "spec", "history", id, "--json"), `"change":"tighten"`, `"living":false,"undelivered":true`)
	}
	has(t, p.words("/requirements/REQ-2"), "90", "Added by api-keys", "living", "365")
	lacks(t, p.get("/requirements/REQ-2", http.StatusOK), `<del class="dropped">365`)
	lacks(t, p.words("/requirements/REQ-3")+p.exits(0, "spec", "history", "REQ-3"), "undelivered")
	has(t, p.words("/changes/tighten"), "1 of 4 delivered", "Keys expire amendment undelivered")
	lacks(t, p.exits(0, "why", "src/keys/result"), "tighten")

	p.sh("rm .dotclaude/store.db*")
	has(t, p.words("/requirements/REQ-2"), "Amendment proposed by tighten", "undelivered")
}

// longSpec has prose and headings before, between and after its requirements.
func (p *project) longSpec() {
	p.write(".dotclaude/spec/specs/orders.md", head("spec", "capability: orders")+
		"# Orders and `carts`\n\nWhat a customer can buy.\n\n<!-- a hint -->\n\n"+
		"## The cart\n\n### REQ-11: Add an item\n\nIt goes to the end.\n\n"+
		"### A word on stock\n\nStock is ~~reserved~~ counted at checkout.\n\n"+
		"### REQ-12: Remove an item\n\nThe rest keep their order.\n\n"+
		"## Checkout\n\nPayment comes last.\n\n### REQ-13: Pay\n\nThe card is charged once.\n\n"+
		"## Open points\n\n- [x] Gift cards\n- [ ] Refunds\n")
}

func TestASpecKeepsTheOrderOfItsFile(t *testing.T) {
	p := newProject(t, time.Now())
	p.longSpec()
	_, text, _ := strings.Cut(p.get("/specs/orders", http.StatusOK), `class="spec"`)
	has(t, text, "What a customer can buy.", "The cart</h2>", `id="REQ-11"`, "A word on stock</h3>", "<s>reserved</s>",
		`id="REQ-12"`, "Checkout</h2>", "Payment comes last.", `id="REQ-13"`, "Open points</h2>",
		"disabled checked", "Gift cards", "disabled aria", "Refunds")
	lacks(t, text, "a hint", "schema:")
	has(t, p.words("/specs/orders"), "Orders and carts 3 requirements none has a test",
		"Contents The cart REQ-11 Add an item REQ-12 Remove an item Checkout REQ-13 Pay Open points")
}

// importedHistory has a requirement that went from one text to another and back, and then to the living specs.
func importedHistory(t testing.TB) *project {
	p := newProject(t, time.Now())
	requirement := func(minutes string) string {
		return "### Requirement: Timeout\nA session SHALL end after " + minutes + " minutes.\n\n" +
			"#### Scenario: Idle\n- **WHEN** nothing happens\n- **THEN** it ends\n"
	}
	p.write("openspec/specs/auth/spec.md", "# auth\n\n## Purpose\nSessions.\n\n## Requirements\n"+requirement("30"))
	for folder, delta := range map[string]string{
		"2025-01-01-begin":   "## ADDED Requirements\n" + requirement("30"),
		"2025-02-01-shorten": "## MODIFIED Requirements\n" + requirement("15"),
		"2025-03-01-restore": "## MODIFIED Requirements\n" + requirement("30"),
	} {
		p.write("openspec/changes/archive/"+folder+"/proposal.md", "## Why\nUsers asked.\n")
		p.write("openspec/changes/archive/"+folder+"/specs/auth/spec.md", delta)
	}
	p.exits(0, "import", "openspec")
	return p
}

func TestAnImportedHistoryHasEachTextOnce(t *testing.T) {
	p := importedHistory(t)
	words := p.words("/requirements/REQ-1")
	has(t, words, "3 versions", "Imported with restore", "living", "after 30 minutes",
		"Imported with shorten", "after 15 minutes", "Imported with begin", "The same text as")
	if count := strings.Count(words, "after 30 minutes"); count != 1 {
		t.Errorf("the living text is there %d times", count)
	}
	has(t, p.get("/requirements/REQ-1", http.StatusOK), `id="version-3"`, `id="version-4"`,
		"after <ins>30</ins> minutes",
		`id="version-2"`, `<del class="dropped"><ins>15</ins></del>`, `id="version-1"`, `href="#version-3"`)
}

func TestNoHistoryOfTheOpenSpecCorpusRepeatsAText(t *testing.T) {
	p := openSpecCorpus(t)
	unmark := strings.NewReplacer("<ins>", "", "</ins>", "", `<del class="dropped">`, "", "</del>", "")
	requirements := specfile.ReadLiving(p.dir).Requirements
	if len(requirements) < 200 {
		t.Fatalf("it has only %d requirements", len(requirements))
	}
	for _, requirement := range requirements {
		page := p.get("/requirements/"+requirement.ID(), http.StatusOK)
		seen := map[string]bool{}
		for _, card := range strings.Split(page, "<article")[1:] {
			_, text, shown := strings.Cut(card, `<div class="padded"><p><b>`)
			text, _, _ = strings.Cut(unmark.Replace(text), "</article>")
			text, _, _ = strings.Cut(text, `</div><div class="proof">`)
			text = strings.TrimSuffix(text, "</div></div>")
			if shown && seen[text] {
				t.Errorf("%s has this twice: %s", requirement.ID(), text)
			}
			seen[text] = true
			if shown && strings.Count(page, `class="prose"`) > 1 && !strings.Contains(page, `class="quiet marks"`) {
				t.Errorf("%s has several texts, and no marks", requirement.ID())
			}
		}
	}
}
