package guard

// Prefix opens each Denial.
const Prefix = "dotclaude guard: "

// Denial returns what an agent is told of a call that is refused for a reason, or "" if there is no reason.
func Denial(reason string) string {
	if reason == "" {
		return ""
	}
	return Prefix + reason + " Do not look for another way to the same effect."
}
