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

func TestARefusedCommitLeavesTheIndexAsItWas(t *testing.T) {
	const refuse = "printf '#!/bin/sh\\nexit 1\\n' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit; "
	for name, script := range map[string]string{
		"a conflict": "git checkout -qb other; echo 2 >a; git commit -qam other; git checkout -q main; " +
			"echo 3 >a; git commit -qam main; ! git merge other",
		"a staged edit":       refuse + "echo staged >a; git add a; echo later >a; echo new >new",
		"a staged removal":    "git rm -q --cached a",
		"a deletion":          refuse + "rm a",
		"a file now a folder": refuse + "rm a; mkdir a; echo 1 >a/b",
	} {
		t.Run(name, func(t *testing.T) {
			c := newRepository(t).connect()
			c.sh("echo 1 >a; git add a; git commit -qm Add; " + script)
			const index = "git ls-files --stage; git status --porcelain"
			before := c.sh(index)
			c.refused("commit-failed", "commit", object{"paths": []string{"."}, "message": "Change"})
			c.same(c.sh(index), before)
		})
	}
}

func TestCommitsTakeTurns(t *testing.T) {
	p := newClaim(t, "true")
	first, second := p.connect(), p.connect()
	p.write(".git/hooks/pre-commit", "#!/bin/sh\nsleep 0.3\n")
	p.sh("touch x y z")
	start := func(c client, path string) object {
		arguments := object{"paths": []string{path}, "message": path, "wait_seconds": 0}
		return object{"job": c.call("commit", arguments)["job"]}
	}
	x, y, z := start(first, "x"), start(first, "y"), start(second, "z")
	first.call("commit", object{"records": true})
	p.same(first.call("job", x)["files"], []string{"x"})
	p.same(first.call("job", y)["files"], []string{"y"})
	p.same(second.call("job", z)["files"], []string{"z"})
	p.same(p.sh("git status --porcelain"), "")
}
