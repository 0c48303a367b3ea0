package mcp

import "testing"

func TestCommitTakesPathsAndMessagesAsText(t *testing.T) {
	c := newRepository(t).connect()
	odd := []string{"$(touch run) 'a'\n", "*.txt", "--amend", ":(top)b"}
	for _, name := range append(odd, "other.txt", "staged.go") {
		c.write(name, "text")
	}
	c.sh("git add staged.go")
	const message = "--amend $(touch run)\n\n# not a comment"
	made := c.call("commit", object{"paths": odd, "message": message})
	c.same(made["files"], odd)
	c.same(made["commit"], c.sh("git rev-parse HEAD"))
	c.same(c.sh("git log -1 --format=%B"), message)
	c.same(c.sh("git rev-list --count HEAD; git status --porcelain"), "2\nA  staged.go\n?? other.txt")

	c.sh("git rm -q -- ./--amend && rm ./:*")
	deleted := []string{"--amend", ":(top)b"}
	c.same(c.call("commit", object{"paths": deleted, "message": "Delete"})["files"], deleted)
}

func TestCommitStaysInTheCheckout(t *testing.T) {
	c := newRepository(t).connect()
	outside := newFolder(t)
	outside.write("file", "text")
	for _, path := range []string{"", "..", "a/../../file", outside.dir + "/file", ".git/config", "a\x00b"} {
		c.invalid("commit", object{"paths": []string{path}, "message": "Leave"})
	}
	c.invalid("commit", object{"message": "No paths"})
	c.invalid("commit", object{"paths": []string{"."}})
	c.invalid("commit", object{"paths": []string{"."}, "records": true})
	c.sh("ln -s " + outside.dir + " link")
	c.refused("commit-failed", "commit", object{"paths": []string{"link/file"}, "message": "Leave"})
	c.same(c.sh("git rev-list --count HEAD"), "1")
}

func TestAHookThatTurnsACommitDownIsHeard(t *testing.T) {
	c := newClaim(t, "true").connect()
	c.write("new.go", "text")
	c.write(".git/hooks/pre-commit", "#!/bin/sh\necho lint $(git diff --cached --name-only -- '*.go'); exit 1\n")
	plain := c.refused("commit-failed", "commit", object{"paths": []string{"new.go"}, "message": "Add"})
	c.same(plain["output"], "lint new.go")
	c.same(c.refused("hook-failed", "commit", object{"records": true})["output"], "lint")
}
