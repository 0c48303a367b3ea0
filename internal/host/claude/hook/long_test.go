package hook_test

import "testing"

func TestOnlyCommandsThatRunChecksGetTheLongestTimeout(t *testing.T) {
	r := newRepo(t)
	for command, want := range map[string]string{
		"dotclaude spec verify a/P1":                    "7200000",
		"cd .. && dotclaude -C . --json spec merge P1":  "7200000",
		"dotclaude-spec verify P1 --dry-run 2>&1 | cat": "7200000",
		"dotclaude spec prepare a/P1":                   "7200000",
		"dotclaude init --detect":                       "7200000",
		"dotclaude init":                                "",
		"dotclaude spec show verify":                    "",
		"echo dotclaude spec verify":                    "",
		"dotclaude":                                     "",
	} {
		answer := r.hook("PreToolUse", toolCall("Bash", "command", command)).Get("hookSpecificOutput")
		if got := answer.Get("updatedInput.timeout").Raw; got != want {
			t.Errorf("%s: the timeout is %q, want %q", command, got, want)
		}
		if want != "" {
			r.equal(answer.Get("updatedInput.command").Str, command)
		}
		r.equal(answer.Get("permissionDecision").Str, "")
	}
}
