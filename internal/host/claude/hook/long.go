package hook

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/sjson"

	"dotclaude/internal/agent/guard/trace"
)

// backgroundLimit is the longest timeout that the Bash tool takes by default, in milliseconds.
const backgroundLimit = 2 * 60 * 60 * 1000

// allowLongCheck gives a command that runs the project's tests the longest timeout. The host then runs it in the
// foreground for as long as it may, and in the background for the rest. So a short check costs no extra turn, and
// nobody has to guess which is short. The command and its permission stay as they are.
func allowLongCheck(_ context.Context, call *Call) (Answer, error) {
	script := call.Input("command")
	if !strings.Contains(script, "dotclaude") {
		return Answer{}, nil
	}
	traced, _ := trace.Of(script, call.Dir, call.Getenv) // the commands before a fault will do
	if !slices.ContainsFunc(traced.Commands, runsChecks) {
		return Answer{}, nil
	}
	raised, _ := strconv.ParseInt(call.Getenv("BASH_MAX_TIMEOUT_MS"), 10, 64) // it is seldom set
	input, err := sjson.SetBytes([]byte(call.Get("tool_input").Raw), "timeout", max(backgroundLimit, raised))
	if err != nil {
		return Answer{}, err
	}
	return Answer{Input: input}, nil
}

// runsChecks reports whether a command runs the project's own commands, or waits for a merge that does.
func runsChecks(command trace.Command) bool {
	words := withoutOptions(command.Args)
	if words[0] == "dotclaude-spec" {
		words = slices.Concat([]string{"dotclaude", "spec"}, words[1:])
	}
	if len(words) < 2 || words[0] != "dotclaude" {
		return false
	}
	switch words[1] {
	case "init":
		return slices.Contains(command.Args, "--detect")
	case "commit":
		return true
	case "spec":
		return len(words) > 2 && slices.Contains([]string{"verify", "merge", "check", "prepare"}, words[2])
	}
	return false
}

// withoutOptions returns the program and the words that name its subcommand, and then any others.
func withoutOptions(args []string) []string {
	words := []string{args[0]}
	for i := 1; i < len(args); i++ {
		switch {
		case args[i] == "-C", args[i] == "--directory":
			i++
		case !strings.HasPrefix(args[i], "-"):
			words = append(words, args[i])
		}
	}
	return words
}
