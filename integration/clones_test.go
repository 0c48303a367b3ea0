package integration

import (
	"maps"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// withClones adds the script commands for teams. Their clones lie beside the bare repository $WORK/origin.
func withClones(commands map[string]scriptCommand) map[string]scriptCommand {
	maps.Copy(commands, map[string]scriptCommand{
		"clones": clones, "save": save, "share": share, "pull": pull, "finish": finish, "ship": ship,
		"teamed": teamed, "at": at, "remote-hook": remoteHook,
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

// teamed is `teamed NAME...`: clones with `team: origin`, which all have two planned changes. In a, P1 owns src/one, P2
// owns src/two, and P3 owns docs and waits for P1. In b, P1 owns src. The script is left in the first clone.
func teamed(ts *testscript.TestScript, _ bool, names []string) {
	clones(ts, false, names)
	at(ts, false, names[:1])
	write(ts, ".dotclaude/config.yaml", "team: origin\n")
	writeChange(ts, false, []string{"b", "large", "true", "1"})
	must(ts, "dotclaude", "spec", "specify", "b")
	writeBrief(ts, false, []string{"b/P1", "satisfies: [REQ-1]", "owns: [src]"})
	must(ts, "dotclaude", "spec", "plan", "b")
	writeChange(ts, false, []string{"a", "large", "true", "2"})
	must(ts, "dotclaude", "spec", "specify", "a")
	writeBrief(ts, false, []string{"a/P1", "satisfies: [REQ-2]", "owns: [src/one]"})
	writeBrief(ts, false, []string{"a/P2", "satisfies: [REQ-2]", "owns: [src/two]"})
	writeBrief(ts, false, []string{"a/P3", "satisfies: [REQ-2]", "owns: [docs]", "deps: [P1]", "wave: 2"})
	must(ts, "dotclaude", "spec", "plan", "a")
	share(ts, false, nil)
	for _, name := range names[1:] {
		at(ts, false, []string{name})
		must(ts, "git", "pull", "-q")
		must(ts, "dotclaude", "sync")
	}
	at(ts, false, names[:1])
}

// at is `at NAME`: the script goes on in that clone, as a user of the same name.
func at(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Chdir(ts.Getenv("WORK") + "/" + args[0]))
	ts.Setenv("GIT_AUTHOR_NAME", args[0])
}

// remoteHook is `remote-hook NAME SCRIPT`: the origin gets that hook of git's.
func remoteHook(ts *testscript.TestScript, _ bool, args []string) {
	file := ts.Getenv("WORK") + "/origin/hooks/" + args[0]
	write(ts, file, "#!/bin/sh\n"+args[1]+"\n")
	ts.Check(os.Chmod(file, 0o755))
}
