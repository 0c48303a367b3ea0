package mcp

import (
	"os/user"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const proofConfig = "proof:\n  tests: sh test.sh\n  files: [test.sh]\n"

var (
	greet   = object{"change": "greet"}
	p1      = object{"package": "greet/P1"}
	approve = object{"package": "P1", "verdict": "approve"}
)

// Two equal repositories take the same steps, one through each front end.
func TestATrivialChangeReachesTheArchiveWithTheValuesOfTheCommandLine(t *testing.T) {
	c := newRepository(t).connect()
	twin := newRepository(t)
	both := func(tool string, arguments object, args ...string) {
		t.Helper()
		got, want := c.call(tool, arguments), twin.cli(args...)
		for _, varies := range []string{"sha", "merged", "commit", "verify"} {
			c.same(got[varies] == nil, want[varies] == nil)
			delete(got, varies)
			delete(want, varies)
		}
		c.same(got, want)
		c.same(c.call("status", greet), c.cli("spec", "status", "greet"))
		c.same(c.call("show", greet), c.cli("spec", "show", "greet"))
	}
	c.same(c.call("status", nil), c.cli("spec", "status"))
	both("specify", object{"change": "greet", "size": "trivial", "verify": "grep -x Hello greeting.txt"},
		"spec", "specify", "greet", "--size", "trivial", "--verify", "grep -x Hello greeting.txt")
	c.fillTemplate()
	twin.fillTemplate()
	both("specify", greet, "spec", "specify", "greet")
	both("implement", p1, "spec", "implement", "P1")
	c.write("greeting.txt", "Hello\n")
	c.call("commit", object{"paths": []string{"greeting.txt"}, "message": "Greet"})
	twin.sh("echo Hello >greeting.txt && git add greeting.txt && git commit -qm Greet")
	both("verify", object{"package": "P1", "dry_run": true}, "spec", "verify", "P1", "--dry-run")
	both("verify", p1, "spec", "verify", "P1")
	both("review", approve, "spec", "review", "P1", "approve")
	both("merge", p1, "spec", "merge", "P1")
	c.same(c.call("show", p1), c.cli("spec", "show", "greet/P1"))
	both("accept", greet, "spec", "accept", "greet")
	both("archive", greet, "spec", "archive", "greet")
	c.contains(c.call("commit", object{"records": true})["files"], ".dotclaude/spec/specs/greet.md")
	c.same(c.sh("git status --porcelain"), "")
	c.same(c.call("status", greet)["status"], "archived")
	c.same(c.call("search", object{"query": "hello"}), c.cli("search", "hello"))
	c.write(".dotclaude/config.yaml", proofConfig)
	c.same(c.call("check", nil)["requirements"], c.cli("spec", "check")["requirements"])
}

func TestPlanRefusesADraft(t *testing.T) {
	c := newRepository(t).connect()
	c.call("specify", object{"change": "greet", "size": "large"})
	c.same(c.refused("wrong-state", "plan", greet), c.cli("spec", "plan", "greet"))
}

func TestPlanTakesALargeChangesBriefs(t *testing.T) {
	c := newRepository(t).connect()
	files := c.call("specify", object{"change": "greet", "size": "large", "verify": "true"})["files"]
	for _, file := range files.([]any) {
		c.sh(`sed -i.old 's/Name the behaviour/Greeting/; s/\[NEEDS.*/It greets./' ` + file.(string))
		c.sh("rm " + file.(string) + ".old")
	}
	c.call("specify", greet)
	c.write(".dotclaude/spec/changes/greet/packages/P1.md", "---\nschema: dotclaude-spec/2\nkind: package\nid: P1\n"+
		"title: Greet\nwave: 1\nowns: [greeting.txt]\nsatisfies: [REQ-1]\nverify: test -e greeting.txt\n---\n\n"+
		"## Goal\n\nIt greets.\n\n## Acceptance\n\ngreeting.txt is there.\n")
	c.same(c.call("plan", greet)["to"], "planned")
	c.same(c.call("implement", p1)["to"], "doing")
}

func TestARefusalHasItsCodeItsFixAndWhatWasRecorded(t *testing.T) {
	c := newClaim(t, "echo not yet; false").connect()
	c.same(c.refused("wrong-state", "merge", p1), c.cli("spec", "merge", "P1"))
	failed := c.refused("verify-failed", "verify", p1)
	c.same([]any{failed["command"], failed["to"], failed["output"]}, []any{"verify", "doing", "not yet"})
	c.contains(failed["warnings"], "nothing shows that the verify command tests the work")
	c.same(c.call("show", p1), c.cli("spec", "show", "P1"))
	c.same(c.call("implement", object{"package": "P1", "decision": "fix-code"})["decision"], "fix-code")
}

func TestAWarningFromStderrReachesTheCaller(t *testing.T) {
	c := newRepository(t).connect()
	c.write(".gitignore", "*.md\n")
	c.contains(c.call("specify", greet)["warnings"], "ignore")
}

func TestABrokenRequirementIsAToolErrorWithTheFindings(t *testing.T) {
	c := newRepository(t).connect()
	c.write(".dotclaude/config.yaml", proofConfig)
	c.write("test.sh", `echo '<testsuite><testcase name="greets"><failure/></testcase></testsuite>' `+
		`>"$DOTCLAUDE_REPORTS/all.xml"; exit 1`)
	c.write(".dotclaude/spec/specs/greet.md",
		"---\nschema: dotclaude-spec/2\nkind: spec\ncapability: greet\n---\n\n### REQ-1: Greeting\n\nIt greets.\n")
	c.write(".dotclaude/spec/proofs/greet.yaml", "REQ-1:\n  - greets\n")
	c.sh("git add -A && git commit -qm Specify")
	value, _ := c.result("check", object{"names": []string{"REQ-1"}}, true)
	c.contains(value, "status:broken")
	c.same(value["requirements"], c.cli("spec", "check")["requirements"])
}

func TestMovesAreAnAgentsAndItsApprovalIsNotIndependent(t *testing.T) {
	account, err := user.Current()
	if err != nil {
		t.Skip("this account has no name")
	}
	// The claim is under a name from a variable, which the host withholds from the server.
	p := newClaim(t, "true")
	p.write(".dotclaude/config.yaml", "review: independent\n")
	p.sh("git add .dotclaude/config.yaml && git commit -qm Configure && " +
		"GIT_AUTHOR_NAME='Ann Lee' dotclaude spec implement P1 --note mine --from HEAD")
	c := p.connect()
	c.write("greeting.txt", "Hello!\n")
	c.call("commit", object{"paths": []string{"greeting.txt"}, "message": "Greet louder"})
	c.call("verify", p1)
	c.contains(c.sh("dotclaude spec log greet --json"), `"actor":"codex via MCP for `+account.Username+`"`)
	c.refused("self-review", "review", approve)
	bob := p.with("DOTCLAUDE_ACTOR=Bob").connect()
	for _, advice := range []object{bob.refused("self-review", "review", approve), bob.call("status", nil)} {
		c.contains(advice, "`dotclaude spec review` in their own terminal")
		c.contains(advice, "`dotclaude run`")
	}
	c.same(p.with("DOTCLAUDE_ACTOR=Bob").cli("spec", "review", "P1", "approve")["ground"], "other-person")
}

func TestAPersonMayApproveWhatTheirClientClaimedAndItsShellMayNot(t *testing.T) {
	c := newRepository(t).with("DOTCLAUDE_ACTOR=Ann").connect()
	c.call("specify", object{"change": "greet", "size": "trivial", "verify": "true"})
	c.fillTemplate()
	c.call("specify", greet)
	c.call("implement", p1)
	c.sh("echo Hello >greeting.txt && git add greeting.txt && git commit -qm Greet")
	c.call("verify", p1)
	for _, mark := range []string{"CODEX_THREAD_ID=1", "COPILOT_CLI=1", "GEMINI_CLI=1", "OPENCODE=1"} {
		c.same(c.with(mark).cli("spec", "review", "P1", "approve")["independent"], false)
		c.call("verify", p1)
	}
	c.same(c.cli("spec", "review", "P1", "approve")["ground"], "own-agent")
}

func TestALinkedWorktreeReadsAndCommitsButMakesNoMove(t *testing.T) {
	main := newClaim(t, "true")
	linked := main
	linked.dir = filepath.Join(t.TempDir(), "linked")
	main.sh("git worktree add -q -b work " + linked.dir)
	c := linked.connect()
	c.same(c.call("status", nil)["id"], "greet")
	c.refused("linked-worktree", "verify", p1)
	c.refused("linked-worktree", "specify", object{"change": "other"})
	c.write("greeting.txt", "Hi\n")
	c.same(c.call("commit", object{"paths": []string{"."}, "message": "Shorten"})["branch"], "work")
}

func TestAMoveWritesThroughNoLink(t *testing.T) {
	outside := newFolder(t)
	for _, link := range []string{
		".dotclaude", ".dotclaude/.gitignore", ".dotclaude/spec", ".dotclaude/spec/changes/greet",
		".dotclaude/Spec/specs", ".dotclaude/spec/changes",
	} {
		c := newRepository(t).connect()
		c.sh("mkdir -p " + filepath.Dir(link) + " && ln -s " + outside.dir + " " + link)
		c.contains(c.refused("symlink", "specify", greet), link+" is a symlink")
	}

	c := newClaim(t, "true").connect()
	c.sh("dotclaude spec verify P1 && dotclaude spec review P1 approve && dotclaude spec merge P1")
	// No move writes to these two.
	c.sh("touch empty && ln -s ../empty .dotclaude/config.yaml && mkdir .dotclaude/own && ln -s .. .dotclaude/own/up")
	c.call("accept", greet)
	c.sh("ln -s " + outside.dir + " .dotclaude/spec/specs")
	c.refused("symlink", "archive", greet)
	c.sh("cd .dotclaude/spec && rm specs && mkdir specs && ln -s " + outside.dir + "/mine.md specs/greet.md")
	c.contains(c.refused("symlink", "archive", greet), "greet.md is a symlink")
	c.sh("cd .dotclaude/spec && rm specs/greet.md && ln -sf " + outside.dir + "/journal journal/greet-*")
	c.contains(c.refused("symlink", "implement", p1), ".jsonl is a symlink")
	c.same(outside.sh("ls -A"), "")
}

func TestLivingSpecsAreTheOnlyResources(t *testing.T) {
	c := newRepository(t).connect()
	const spec = "# greet\n\n## REQ-1: Greeting\n\nIt greets.\n"
	c.write(".dotclaude/spec/specs/greet.md", spec)
	c.write("private.md", "private")
	c.sh("ln -s ../../../private.md .dotclaude/spec/specs/link.md")

	listed, err := c.session.ListResources(t.Context(), nil)
	c.ok(err)
	c.must(len(listed.Resources) == 1, "%d resources", len(listed.Resources))
	read, err := c.session.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: listed.Resources[0].URI})
	c.ok(err)
	c.same(read.Contents[0].Text, spec)
	templates, err := c.session.ListResourceTemplates(t.Context(), nil)
	c.ok(err)
	c.same(templates.ResourceTemplates[0].URITemplate, "dotclaude://specs/{capability}")

	for _, uri := range []string{
		"dotclaude://specs/link", "dotclaude://specs/none", "dotclaude://specs/", "dotclaude://specs/../../../private",
		"dotclaude://specs/..%2F..%2F..%2Fprivate", "file://" + c.dir + "/private.md",
	} {
		_, err := c.session.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri})
		c.contains(err, "not found")
	}
}
