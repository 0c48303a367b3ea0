package store

// The commands that the store's refusals name. They go by a state alone. The true next step, which depends on
// files, git and agents too, is what `dotclaude spec status` gives.

const cli = "dotclaude spec "

// Next returns the command that usually follows the package's state.
//
// Deprecated: It knows nothing of deps, edits or commits. Read `steps` from `dotclaude spec status --json`.
func (p Package) Next() string { return p.usualCommand() }

// Next returns the command that usually follows the change's state.
//
// Deprecated: It knows nothing of packages or edits. Read `steps` from `dotclaude spec status --json`.
func (c Change) Next() string { return c.usualCommand() }

// Revise returns the command that takes the change's edited files through the gate.
func (c Change) Revise() string {
	if c.Size == Large && !c.In(StateDraft) {
		return cli + "plan " + c.ID
	}
	return cli + "specify " + c.ID
}

// awaited returns a reason whose cure is the package's next step. See [Refusal.Awaits].
func (p Package) awaited(code Code, message string) Refusal {
	return Refusal{Code: string(code), Message: message, Fix: p.cure(), Awaits: p.Ref()}
}

// awaited returns a reason whose cure is the change's next step. See [Refusal.Awaits].
func (c Change) awaited(code Code, message string) Refusal {
	return Refusal{Code: string(code), Message: message, Fix: c.cure(), Awaits: c.ID}
}

// cure is usualCommand, with something to do where that has only a read.
func (p Package) cure() string {
	switch {
	case !p.Change.Open():
		return p.Change.cure()
	case p.In(StateDone):
		return "to work on it again, run: " + cli + "reopen " + p.Ref() + ` --reason "<why>"`
	case p.In(StateCanceled):
		return "give its work a new brief, then run: " + p.Change.Revise()
	}
	return p.usualCommand()
}

// cure is usualCommand, with something to do where that has only a read.
func (c Change) cure() string {
	if c.In(StatePlanned, StateImplementing) {
		return "finish or drop its open packages, then run: " + cli + "accept " + c.ID
	}
	return c.usualCommand()
}

func (p Package) usualCommand() string {
	switch {
	case !p.Change.Open() || !p.Open():
		return cli + "status " + p.Change.ID
	case p.In(StatePlanned):
		return cli + "implement " + p.Ref()
	case p.In(StateDoing):
		return cli + "verify " + p.Ref()
	case p.In(StateVerified):
		return cli + "review " + p.Ref() + " approve"
	case p.In(StateApproved):
		return cli + "merge " + p.Ref()
	}
	return cli + "implement " + p.Ref() + ` --note "<what changed>"`
}

func (c Change) usualCommand() string {
	switch State(c.State) {
	case StateDraft:
		return cli + "specify " + c.ID
	case StateSpecified:
		return cli + "plan " + c.ID
	case StateAccepted:
		return cli + "archive " + c.ID
	case StateArchived, StateCanceled:
		return cli + "specify <new id>"
	}
	return cli + "status " + c.ID
}
