package setup

import (
	"dotclaude/internal/host/claude/consent"
)

const consentKey = "env." + consent.Variable

// consentMeaning says what the user agrees to with --allow-agents.
const consentMeaning = "the implementer and the debugger edit files in their own worktrees, use git there " +
	"and run the project's tests without a prompt. An agent can write those tests, and they run with your rights, " +
	"so it can run any code unasked. Your deny and ask rules still win"

// agentConsent returns the consent if it is asked for. Otherwise it stays as it is, and a notice says how that is.
func (plan *Plan) agentConsent(file settings, options Options) []want {
	switch {
	case file.scope == Project:
	case file.Text(key(consentKey)) == consent.Given:
		plan.notice("Agents work unasked in their worktrees. To undo that: "+
			"dotclaude setup settings --scope %s --remove --allow-agents", file.scope)
	case options.AllowAgents:
		return []want{{path: key(consentKey), value: consent.Given, reason: "--allow-agents: " + consentMeaning}}
	default:
		plan.notice("Not included: with --allow-agents, %s.", consentMeaning)
	}
	return nil
}

// planWithdrawal plans to take the consent out, also one that setup did not write, and nothing else.
func (p Places) planWithdrawal(scope Scope) (*Plan, error) {
	plan, err := p.newPlan(scope)
	if err != nil {
		return nil, err
	}
	editor := editor{doc: plan.file.Document}
	plan.after = plan.before
	plan.after.Edits, err = editor.retire(plan.before.Edits, func(e edit) bool { return e.Path.String() == consentKey })
	if err != nil {
		return nil, err
	}
	if plan.file.Text(key(consentKey)) == consent.Given {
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
