package hook

import (
	"encoding/json"
	"strings"
)

// Answer is what a handler wants of the host. The zero Answer wants nothing.
type Answer struct {
	// Context is told to the model, and Message is shown to the user.
	Context, Message string
	// Deny refuses a tool call, with this reason.
	Deny string
	// Allow spares a tool call the permission prompt, unless another handler denies it.
	Allow bool
	// Input replaces the arguments of a tool call.
	Input json.RawMessage
	// Block refuses a prompt, or makes a turn that would stop go on, with this reason.
	Block string
	// Mod is for the mod, in the events that it sends.
	Mod any
}

func (a *Answer) add(b Answer) {
	a.Context = paragraphs(a.Context, b.Context)
	a.Message = paragraphs(a.Message, b.Message)
	a.Deny = paragraphs(a.Deny, b.Deny)
	a.Block = paragraphs(a.Block, b.Block)
	a.Allow = a.Allow || b.Allow
	if b.Input != nil {
		a.Input = b.Input
	}
	if b.Mod != nil {
		a.Mod = b.Mod
	}
}

func paragraphs(first, second string) string {
	return strings.Trim(first+"\n\n"+second, "\n")
}

// wire returns the answer in the host's form. It is empty if there is nothing to say.
func (a Answer) wire(event string) map[string]any {
	out := map[string]any{}
	specific := map[string]any{}
	switch {
	case a.Deny != "":
		specific["permissionDecision"] = "deny"
		specific["permissionDecisionReason"] = a.Deny
	case a.Allow:
		specific["permissionDecision"] = "allow"
	}
	if a.Input != nil && a.Deny == "" {
		specific["updatedInput"] = a.Input
	}
	if a.Context != "" {
		specific["additionalContext"] = a.Context
	}
	if len(specific) > 0 {
		specific["hookEventName"] = event
		out["hookSpecificOutput"] = specific
	}
	if a.Block != "" {
		out["decision"] = "block"
		out["reason"] = a.Block
	}
	if a.Message != "" {
		out["systemMessage"] = a.Message
	}
	if a.Mod != nil {
		out["mod"] = a.Mod
	}
	return out
}
