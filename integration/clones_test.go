package integration

import (
	"maps"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// withClones adds the script commands for teams. Their clones lie beside the bare repository $WORK/origin.
func withClones(commands map[string]scriptCommand) map[string]scriptCommand {
	maps.Copy(commands, map[string]scriptCommand{
		"clones": clones, "save": save, "share": share, "pull": pull, "finish": finish, "ship": ship,
	})
	return commands
}

// clones is `clones NAME...`. The first use also makes the origin, with one commit.
func clones(ts *testscript.TestScript, _ bool, names []string) {
	const script = `cd "$WORK"
		if ! test -d origin; then
			git init -q --bare -b main origin
			empty=$(git -C origin mktree </dev/null)
			git -C origin update-ref HEAD "$(git -C origin commit-tree -m first "$empty")"
		fi
		for name; do git clone -q origin "$name"; done`
	must(ts, "sh", append([]string{"-ec", script, "sh"}, names...)...)
}

// save is `save`: it commits everything.
func save(ts *testscript.TestScript, _ bool, _ []string) {
	must(ts, "sh", "-c", "git add -A && git commit -q --allow-empty -m save")
}

// share is `share`: it commits everything and pushes.
func share(ts *testscript.TestScript, _ bool, _ []string) {
	save(ts, false, nil)
	must(ts, "git", "push", "-q", "origin", "HEAD")
}

// pull is `pull`: it commits everything, merges the origin's main without a conflict, and syncs.
func pull(ts *testscript.TestScript, _ bool, _ []string) {
	save(ts, false, nil)
	must(ts, "git", "pull", "-q", "--no-rebase", "--no-edit", "origin", "main")
	must(ts, "dotclaude", "sync")
}

// finish is `finish CHANGE/P [FILE=TEXT...]`: the package goes from planned to done, in the main checkout.
func finish(ts *testscript.TestScript, _ bool, args []string) {
	must(ts, "dotclaude", "spec", "implement", args[0])
	if len(args) > 1 {
		commit(ts, false, append([]string{"."}, args[1:]...))
	}
	must(ts, "dotclaude", "spec", "verify", args[0])
	must(ts, "dotclaude", "spec", "review", args[0], "approve")
	must(ts, "dotclaude", "spec", "merge", args[0])
}

// ship is `ship CHANGE`: a medium change goes from its gate to the archive, with one file of work.
func ship(ts *testscript.TestScript, _ bool, args []string) {
	must(ts, "dotclaude", "spec", "specify", args[0])
	finish(ts, false, []string{args[0] + "/P1", args[0] + ".txt=" + strings.ToUpper(args[0])})
	must(ts, "dotclaude", "spec", "accept", args[0])
	must(ts, "dotclaude", "spec", "archive", args[0])
}
