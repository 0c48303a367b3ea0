package hook

// The events that the mod sends, beside the host's own.
const (
	// modTurnComplete is the end of a turn of the main conversation, or of an agent's run.
	// It has `reason` and `usage`.
	modTurnComplete = "ModTurnComplete"
	// modMeasure says that `usage` has changed.
	modMeasure = "ModMeasure"
)

// handlers returns the handlers of an event, in order. The host sends only what plugin/hooks/hooks.json asks for.
func handlers(p Payload) []handler {
	switch p.Event {
	case "SessionStart":
		return []handler{forgetTidied, briefOnChange, briefOnSkills, inSession(handoffStart)}

	case "UserPromptSubmit":
		return []handler{endNotifiedRuns, inSession(handoffPrompt)}

	case "UserPromptExpansion":
		return []handler{countTypedSkill, inSession(handoffTyped)}

	case "PreToolUse":
		switch p.ToolName {
		case "Bash":
			return []handler{guardShell, allowByConsent, allowLongCheck}

		case "Edit", "Write", "NotebookEdit":
			return []handler{guardFile, allowByConsent, inSession(handoffWrite)}

		case "Agent":
			return []handler{gateSpawn}
		}

	case "PostToolUse":
		switch p.ToolName {
		case "Skill":
			return []handler{countCalledSkill}

		case "Agent":
			return []handler{linkSpawn}

		case "Edit", "Write", "NotebookEdit":
			return []handler{noteUnownedEdit}

		case "TaskStop":
			return []handler{endStoppedRun}
		}

	case "PostToolUseFailure":
		if p.ToolName == "Agent" {
			return []handler{endFailedSpawn}
		}

	case "SubagentStart":
		return []handler{startRun}

	case "SubagentStop", "StopFailure":
		return []handler{endRun}

	case "PostToolBatch":
		return []handler{countTurn, releaseSpawns, inSession(handoffStep)}

	case "Stop":
		return []handler{inSession(handoffStop)}

	case "SessionEnd":
		return []handler{endSessionRuns, inSession(handoffEnd), forgetTidied}

	case modTurnComplete:
		return []handler{endRun, sampleUsage, inSession(handoffComplete)}

	case modMeasure:
		return []handler{sampleUsage}
	}
	return nil
}
