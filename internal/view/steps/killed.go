package steps

// AfterKilledRunner returns the step of a change whose runner was killed. again is the command that started that.
func AfterKilledRunner(again string) Step {
	const reason = "its runner was killed, and its agents with it; a new one goes on from their commits"
	return Step{Kind: Implement, Reason: reason, Command: again}
}
