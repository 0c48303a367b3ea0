package headless

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/store"
)

// VerdictSchema is the JSON Schema of a verdict, for hosts that hold a model to one. Those that do so strictly want
// every key to be required.
const VerdictSchema = `{"type":"object","additionalProperties":false,` +
	`"required":["verdict","findings","reason","decision"],"properties":{` +
	`"verdict":{"type":"string","enum":["approve","reject"]},` +
	`"findings":{"type":"array","items":{"type":"string"}},` +
	`"reason":{"type":"string"},` +
	`"decision":{"type":"string","enum":["fix-code","revise-spec"]}}}`

// Verdict is a reviewer's answer.
type Verdict struct {
	// Verdict is store.Approve or store.Reject.
	Verdict  string
	Findings []string
	// Reason is an approval's. That of a rejection is its last finding.
	Reason string
	// Decision says whether the code or the spec must change after a reject.
	Decision store.Decision
}

// ParseVerdict reads a verdict. The error says why the text is none.
// Only `verdict` is held to its form: to ask again for a clear rejection would give the work a second chance.
func ParseVerdict(text string) (Verdict, error) {
	if strings.TrimSpace(text) == "" {
		return Verdict{}, errors.New("it gave no verdict")
	}
	if !gjson.Valid(text) {
		return Verdict{}, errors.New("its verdict is not the JSON that was asked for")
	}
	answer := gjson.Parse(text)
	field := func(name string) string { return strings.TrimSpace(answer.Get(name).String()) }
	v := Verdict{Verdict: strings.ToLower(field("verdict")), Reason: field("reason")}
	for _, finding := range answer.Get("findings").Array() {
		if text := strings.TrimSpace(finding.String()); text != "" {
			v.Findings = append(v.Findings, text)
		}
	}
	if v.Verdict == store.Approve {
		return v, nil
	}
	if v.Verdict != store.Reject {
		return Verdict{}, fmt.Errorf("its verdict is %.40q, and must be approve or reject", v.Verdict)
	}
	if v.Reason != "" && !slices.Contains(v.Findings, v.Reason) {
		v.Findings = append(v.Findings, v.Reason)
	}
	if len(v.Findings) == 0 {
		v.Findings = []string{"The reviewer rejected the work, and did not say why."}
	}
	v.Reason = ""
	v.Decision = store.DecisionFixCode
	if store.Decision(field("decision")) == store.DecisionReviseSpec {
		v.Decision = store.DecisionReviseSpec
	}
	return v, nil
}
