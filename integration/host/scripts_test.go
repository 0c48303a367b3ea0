//go:build host

package host

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// newShop returns a rig whose project has a standing check, and a commit that its remote lacks.
// The host starts worktrees from the remote's branch, so an agent has check.sh only if it follows the hook's
// first line.
func newShop(t *testing.T) *Rig {
	rig := New(t)
	rig.Sh("git init -q --bare ../origin.git && git remote add origin ../origin.git && git push -q origin main")
	rig.Write("check.sh", "for test in tests/*.sh; do sh -e \"$test\" || { echo \"$test failed\"; exit 1; }; done\n")
	rig.Write("tests/readme.sh", "test -s README.md\n")
	rig.Sh("git add -A && git commit -qm 'Add the check'")
	return rig
}

// specFile is a file of a change's folder.
type specFile struct{ name, text string }

func changeFile(id, size, body string) specFile {
	const format = "---\nschema: dotclaude-spec/2\nkind: change\nid: %s\nsize: %s\nverify: sh check.sh\n---\n\n%s\n"
	return specFile{"change.md", fmt.Sprintf(format, id, size, body)}
}

// briefFile is the brief of a package that writes <part>.txt and its test, for the requirement of its own number.
func briefFile(number int, part, deps string) specFile {
	return specFile{fmt.Sprintf("packages/P%d.md", number), fmt.Sprintf(`---
schema: dotclaude-spec/2
kind: package
id: P%[1]d
title: The %[2]s
wave: 1
deps: [%[3]s]
owns: [%[2]s.txt, tests/%[2]s.sh]
satisfies: [REQ-%[1]d]
verify: sh -ex tests/%[2]s.sh
---

## Goal

Build the %[2]s.

## Acceptance

%[2]s.txt says ok.
`, number, part, deps)}
}

// loginSpec returns the files of a large change with a requirement for each part.
func loginSpec(parts ...string) []specFile {
	requirements := "---\nschema: dotclaude-spec/2\nkind: requirements\ncapability: login\n---\n"
	for i, part := range parts {
		requirements += fmt.Sprintf("\n### REQ-%d: The %s\n\nThe %[2]s SHALL say ok.\n", i+1, part)
	}
	return []specFile{
		changeFile("login", "large", "Users can log in."),
		{"requirements/login.md", requirements},
		{"design.md", "---\nschema: dotclaude-spec/2\nkind: design\nid: login\n---\n\nOne file for each part.\n"},
	}
}

func (r *Rig) specPath(change string, file specFile) string {
	return filepath.Join(r.Project, ".dotclaude/spec/changes", change, file.name)
}

// planLogin plans the change from the shell, with one independent package for each part.
func (r *Rig) planLogin(parts ...string) {
	r.Sh("dotclaude spec specify login --size large")
	for _, file := range loginSpec(parts...) {
		r.Write(r.specPath("login", file), file.text)
	}
	r.Sh("dotclaude spec specify login")
	for i, part := range parts {
		brief := briefFile(i+1, part, "")
		r.Write(r.specPath("login", brief), brief.text)
	}
	r.Sh("dotclaude spec plan login")
}

// writes has the model write files of a change. The host wants a file read before it is overwritten.
func (r *Rig) writes(change string, overwrite bool, files ...specFile) (replies []Reply) {
	for _, file := range files {
		if overwrite {
			replies = append(replies, Call("Read", Input{"file_path": r.specPath(change, file)}))
		}
		replies = append(replies, Call("Write", Input{"file_path": r.specPath(change, file), "content": file.text}))
	}
	return replies
}

// obeyPrepare runs the command with which the hook opens an implementer's prompt.
func obeyPrepare() Reply {
	return Reply{From: func(request *Request) Reply {
		return Bash(regexp.MustCompile(`dotclaude spec prepare [\w/-]+`).FindString(request.Latest()))
	}}
}

// commits writes a part and its test.
func commits(part, content string) Reply {
	const script = "echo '%[2]s' > %[1]s.txt && echo 'grep ok %[1]s.txt' > tests/%[1]s.sh && " +
		"git add -A && git commit -qm 'Write %[2]s into the %[1]s'"
	return Bash(fmt.Sprintf(script, part, content))
}

// agentFor starts an agent on a package. The agent plays the script, which also names it in the host's
// notification.
func agentFor(role, pkg, script string) Tool {
	spawn := Spawn("dotclaude:"+role, "Please take this one. @@"+script+"\nPackage: login/"+pkg)
	spawn.Input["description"] = script
	return spawn
}

func calls(tools ...Tool) Reply { return Reply{Tools: tools} }

// coordinate scripts a main session that gives its first replies, and more each time one of its agents ends.
func (r *Rig) coordinate(name string, first []Reply, after map[string][]Reply) {
	queue := first
	next := Reply{From: func(request *Request) Reply {
		for script, replies := range after {
			if strings.Contains(request.Latest(), `<summary>Agent "`+script+`"`) {
				queue = append(queue, replies...)
			}
		}
		if len(queue) == 0 {
			return Say("done")
		}
		reply := queue[0]
		queue = queue[1:]
		return reply
	}}
	r.Script(name, slices.Repeat([]Reply{next}, 50)...)
}

// afterRequests holds a reply back until another script has had so many requests.
// It runs on the server's goroutine, which must not end the test.
func (r *Rig) afterRequests(script string, count int, reply Reply) Reply {
	return Reply{From: func(*Request) Reply {
		for len(r.Requests(script)) < count && r.t.Context().Err() == nil {
			time.Sleep(100 * time.Millisecond)
		}
		return reply
	}}
}

// fillsContext is a reply with a context of so many tokens, whose tool call lasts until the transcript says so.
// Hooks read the figure there, and the host writes that file about every 100 ms: time for several scripted turns.
func fillsContext(tokens int) Reply {
	const wait = `until grep -rqs '"input_tokens":%d,' "$CLAUDE_CONFIG_DIR/projects"; do sleep 0.1; done`
	reply := Bash(fmt.Sprintf(wait, tokens))
	reply.Tokens = tokens
	return reply
}
