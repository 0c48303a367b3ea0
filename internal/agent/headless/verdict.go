package headless

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	Verdict  string   `json:"verdict"`
	Findings []string `json:"findings"`
	Reason   string   `json:"reason"`
	// Decision says whether the code or the spec must change after a reject. The default is the code.
	Decision store.Decision `json:"decision"`
}

// ParseVerdict reads a verdict. The error says why the text is none.
func ParseVerdict(text string) (Verdict, error) {
	if strings.TrimSpace(text) == "" {
		return Verdict{}, errors.New("it gave no verdict")
	}
	var v Verdict
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		return Verdict{}, fmt.Errorf("its verdict is not the JSON that was asked for: %w", err)
	}
	v.Reason = strings.TrimSpace(v.Reason)
	v.Findings = slices.DeleteFunc(v.Findings, func(finding string) bool { return strings.TrimSpace(finding) == "" })
	if v.Verdict == store.Approve {
		return Verdict{Verdict: v.Verdict, Findings: v.Findings, Reason: v.Reason}, nil
	}
	if v.Verdict != store.Reject {
		return Verdict{}, fmt.Errorf("its verdict is %.40q, and must be approve or reject", v.Verdict)
	}
	if len(v.Findings) == 0 && v.Reason == "" {
		return Verdict{}, errors.New("it rejected the work with neither a finding nor a reason")
	}
	if v.Reason != "" && !slices.Contains(v.Findings, v.Reason) {
		v.Findings = append(v.Findings, v.Reason) // a rejection is recorded with findings alone
	}
	if v.Decision != store.DecisionReviseSpec {
		v.Decision = store.DecisionFixCode
	}
	return Verdict{Verdict: v.Verdict, Findings: v.Findings, Decision: v.Decision}, nil
}
