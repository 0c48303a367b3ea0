package setup

import (
	"dotclaude/internal/host/claude/consent"
	"dotclaude/internal/sys/lists"
)

const consentKey = "env." + consent.Variable

// consentMeaning says what the user agrees to with --allow-agents.
const consentMeaning = "the implementer and the debugger edit files in their own worktrees, use git there " +
	"and run the project's tests without a prompt. An agent can write those tests, and they run with your rights, " +
	"so it can run any code unasked. Your deny and ask rules still win, " +
	"but they cannot keep a test from reading or changing a file"

// agentConsent returns the consent if it is asked for. Otherwise it stays as it is, and a notice says how that is.
func (plan *Plan) agentConsent(file settings, options Options) []want {
	if file.scope == Project {
		return nil
	}
	givenElsewhere := plan.noticeOtherConsent()
	switch {
	case hasConsent(file):
		plan.noticeConsent(file)
	case options.AllowAgents:
		return []want{{path: key(consentKey), value: consent.Given, reason: "--allow-agents: " + consentMeaning}}
	case !givenElsewhere:
		plan.notice("Not included: with --allow-agents, %s.", consentMeaning)
	}
	return nil
}

func hasConsent(file settings) bool {
	return file.scope != Project && file.Text(key(consentKey)) == consent.Given
}

// noticeOtherConsent adds a notice if another scope's file has the consent, and reports whether one has.
func (plan *Plan) noticeOtherConsent() bool {
	files, _ := plan.places.readAll() // Claude Code ignores a file with a fault
	other, found := lists.Find(files, func(file settings) bool { return file.scope != plan.Scope && hasConsent(file) })
	if found {
		plan.noticeConsent(other)
	}
	return found
}

func (plan *Plan) noticeConsent(file settings) {
	plan.notice("The %s scope lets agents work unasked in their worktrees. To undo that: "+
		"dotclaude setup settings --scope %[1]s --remove --allow-agents", file.scope)
}

// planWithdrawal plans to take the consent out, also one that setup did not write, and nothing else.
func (p Places) planWithdrawal(scope Scope) (*Plan, error) {
	plan, err := p.newPlan(scope)
	if err != nil {
		return nil, err
	}
	plan.noticeOtherConsent()
	editor := editor{doc: plan.file.Document}
	plan.after = plan.before
	plan.after.Edits, err = editor.retire(plan.before.Edits, func(e edit) bool { return e.Path.String() == consentKey })
	if err != nil {
		return nil, err
	}
	if hasConsent(plan.file) {
		change := Change{Path: consentKey, Old: compact(plan.file.Raw(key(consentKey))), Reason: "agents ask again"}
		editor.changes = append(editor.changes, change)
		plan.file.Delete(key(consentKey))
	}
	if len(editor.changes) > 0 {
		plan.Changes = editor.changes
		plan.content = plan.file.Bytes()
	}
	return plan, nil
}
