package integration

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view/steps"

	"github.com/rogpeppe/go-internal/testscript"
)

type scriptCommand = func(ts *testscript.TestScript, negated bool, args []string)

// withWorkflow adds the script commands that stand in for what users write, and for moves that a script is not about.
func withWorkflow(commands map[string]scriptCommand) map[string]scriptCommand {
	maps.Copy(commands, map[string]scriptCommand{
		"change": writeChange, "brief": writeBrief, "commit": commit, "replace": replace,
		"state": state, "refused": refused, "approved": approved, "rebuilds": rebuilds, "step": step,
		"alter-store": alterStore, "terminal": onTerminal,
	})
	return commands
}

const changes = ".dotclaude/spec/changes/"

func write(ts *testscript.TestScript, name, text string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o666))
}

func must(ts *testscript.TestScript, name string, args ...string) string {
	if err := ts.Exec(name, args...); err != nil {
		ts.Fatalf("%s %s: %v", name, strings.Join(args, " "), err)
	}
	return ts.ReadFile("stdout")
}

// specHeader returns the front matter of a spec file.
func specHeader(kind string, keys ...string) string {
	return "---\nschema: dotclaude-spec/2\nkind: " + kind + "\n" + strings.Join(keys, "\n") + "\n---\n"
}

// writeChange is `change ID SIZE VERIFY NUMBER...`: a draft whose requirement N reads "Text N.".
func writeChange(ts *testscript.TestScript, _ bool, args []string) {
	id, size, verify := args[0], args[1], args[2]
	must(ts, "dotclaude", "spec", "specify", id, "--size", size, "--verify", verify)
	write(ts, changes+id+"/change.md", specHeader("change", "id: "+id, "size: "+size, "verify: "+verify)+"\n# "+id+"\n")
	text := specHeader("requirements", "capability: "+id)
	for _, number := range args[3:] {
		text += fmt.Sprintf("\n### REQ-%s: Name %[1]s\n\nText %[1]s.\n", number)
	}
	write(ts, changes+id+"/requirements/"+id+".md", text)
}

// writeBrief is `brief CHANGE/P 'key: value'...`. Its verify command is `true` unless one is given.
func writeBrief(ts *testscript.TestScript, _ bool, args []string) {
	change, id, _ := strings.Cut(args[0], "/")
	keys := append([]string{"id: " + id}, args[1:]...)
	if !slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(key, "verify:") }) {
		keys = append(keys, "verify: true")
	}
	body := "\n## Goal\n\nGoal of " + id + ".\n\n## Acceptance\n\nIt works.\n"
	write(ts, changes+change+"/packages/"+id+".md", specHeader("package", keys...)+body)
}

// commit is `commit DIR FILE=TEXT...`: it writes the files in that checkout, and commits just those.
func commit(ts *testscript.TestScript, _ bool, args []string) {
	for _, file := range args[1:] {
		name, text, _ := strings.Cut(file, "=")
		write(ts, filepath.Join(args[0], name), text+"\n")
		must(ts, "git", "-C", args[0], "add", "-f", name)
	}
	must(ts, "git", "-C", args[0], "commit", "-qm", "work")
}

// replace is `replace FILE OLD NEW`, where \n is a line end.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	lines := strings.NewReplacer(`\n`, "\n")
	text := ts.ReadFile(args[0])
	old := lines.Replace(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not contain %q", args[0], old)
	}
	write(ts, args[0], strings.Replace(text, old, lines.Replace(args[2]), 1))
}

// state is `state CHANGE[/P] STATE`.
func state(ts *testscript.TestScript, _ bool, args []string) {
	query := "SELECT state FROM v_changes WHERE id = '" + args[0] + "'"
	if strings.Contains(args[0], "/") {
		query = "SELECT state FROM v_packages WHERE change_id || '/' || id = '" + args[0] + "'"
	}
	got := must(ts, "dotclaude", "sql", "--csv", query)
	if got != "state\n"+args[1]+"\n" {
		ts.Fatalf("%s is not %s", args[0], args[1])
	}
}

var bareRead = regexp.MustCompile(`(?m)^  fix: dotclaude spec (status|show|list|log|diff|history|validate)\b.*`)

// refused is `refused CODE[,CODE] args...`: `dotclaude spec args...` must exit 1 with just those codes,
// each with a fix that is more than a read.
func refused(ts *testscript.TestScript, _ bool, args []string) {
	exits(ts, false, append([]string{"1", "dotclaude", "spec"}, args[1:]...))
	var codes []string
	stderr := ts.ReadFile("stderr")
	for line := range strings.Lines(stderr) {
		if rest, ok := strings.CutPrefix(line, "refused ("); ok {
			code, _, _ := strings.Cut(rest, ")")
			codes = append(codes, code)
		}
	}
	if strings.Count(stderr, "\n  fix: ") != len(codes) {
		ts.Fatalf("a reason has no fix")
	}
	if read := bareRead.FindString(stderr); read != "" {
		ts.Fatalf("a fix only reads, and cures nothing: %s", read)
	}
	slices.Sort(codes)
	got := slices.Compact(codes)
	want := slices.Sorted(strings.SplitSeq(args[0], ","))
	if !slices.Equal(got, want) {
		ts.Fatalf("refused as %v, want %v", got, want)
	}
}

// approved is `approved CHANGE/P FILE=TEXT...`: the package is done up to its review, in the worktree
// ../CHANGE-P on the branch of that name.
func approved(ts *testscript.TestScript, _ bool, args []string) {
	branch := strings.ReplaceAll(args[0], "/", "-")
	must(ts, "dotclaude", "spec", "implement", args[0])
	must(ts, "git", "worktree", "add", "-q", "-b", branch, "../"+branch)
	commit(ts, false, append([]string{"../" + branch}, args[1:]...))
	must(ts, "dotclaude", "spec", "verify", args[0], "--in", "../"+branch)
	must(ts, "dotclaude", "spec", "review", args[0], "approve")
}

// rebuilds is `rebuilds`: it deletes the store, and the one built from the files must show the same.
func rebuilds(ts *testscript.TestScript, _ bool, _ []string) {
	views := func() string {
		all := ""
		for _, view := range []string{"v_changes", "v_packages", "v_events", "v_proofs"} {
			all += must(ts, "dotclaude", "sql", "--csv", "SELECT * FROM "+view)
		}
		return all
	}
	before := views()
	ts.Check(os.Remove(ts.MkAbs(".dotclaude/store.db")))
	after := views()
	if after != before {
		ts.Fatalf("the rebuilt store differs:\n%s\nwant:\n%s", after, before)
	}
}

// alterStore is `alter-store SQL`: it leaves rows in the store that only an earlier release writes.
func alterStore(ts *testscript.TestScript, _ bool, args []string) {
	db, err := sql.Open("sqlite", "file:"+ts.MkAbs(".dotclaude/store.db"))
	ts.Check(err)
	defer db.Close()
	_, err = db.ExecContext(context.Background(), args[0])
	ts.Check(err)
}

// step is `step CHANGE[/P] KIND`. The step is then on stdout, as its reason and, on a second line, its command.
func step(ts *testscript.TestScript, _ bool, args []string) {
	change, pkg, _ := strings.Cut(args[0], "/")
	var status struct{ Steps []steps.Step }
	ts.Check(json.Unmarshal([]byte(must(ts, "dotclaude", "spec", "status", change, "--json")), &status))
	found, _ := lists.Find(status.Steps, func(s steps.Step) bool { return s.Package == pkg })
	if string(found.Kind) != args[1] {
		ts.Fatalf("the step of %s is %+v, want %s", args[0], found, args[1])
	}
	fmt.Fprintf(ts.Stdout(), "%s\n%s\n", found.Reason, found.Command)
}
