package mcp

import (
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"dotclaude/internal/agent/mcptool"
)

func (c client) effects() map[string]mcptool.Effect {
	effects := map[string]mcptool.Effect{}
	for _, tool := range c.tools {
		hints := tool.Annotations
		c.must(tool.Description != "" && hints.ReadOnlyHint == hints.IdempotentHint, "%s: %+v", tool.Name, tool)
		switch {
		case *hints.OpenWorldHint && *hints.DestructiveHint && !hints.ReadOnlyHint:
			effects[tool.Name] = mcptool.Runs
		case hints.ReadOnlyHint && !*hints.DestructiveHint:
			effects[tool.Name] = mcptool.Reads
		default:
			effects[tool.Name] = mcptool.Moves
		}
	}
	return effects
}

func TestTheToolsAndTheirAnnotationsAreThoseOfTheList(t *testing.T) {
	want := map[string]mcptool.Effect{}
	for _, tool := range mcptool.All() {
		want[tool.Name] = tool.Effect
	}
	c := newFolder(t).connect()
	c.same(c.effects(), want)
}

func TestAnAgentOfARunOnlyReads(t *testing.T) {
	c := newClaim(t, "true").with("DOTCLAUDE_ROLE=implementer").connect()
	want := map[string]mcptool.Effect{}
	for _, tool := range mcptool.All() {
		if tool.Effect == mcptool.Reads {
			want[tool.Name] = tool.Effect
		}
	}
	c.same(c.effects(), want)
	c.invalid("verify", p1)
	c.invalid("commit", object{"records": true})
	c.same(c.call("show", p1)["state"], "doing")
}

func TestOutsideARepositoryAToolSaysWhyItCannotWork(t *testing.T) {
	c := newFolder(t).connect()
	for _, tool := range []string{"status", "check"} {
		_, text := c.result(tool, nil, true)
		c.contains(text, "dotclaude mcp -C <project>")
	}
	listed, err := c.session.ListResources(t.Context(), nil)
	c.ok(err)
	c.same(listed.Resources, []any{})
	c.sh("git init -q")
	c.call("status", nil)
}

func TestTheProjectIsThatOfTheFolderOrElseOfTheRoots(t *testing.T) {
	project := newClaim(t, "true")
	project.write(".dotclaude/spec/specs/login.md", "# login\n")
	for _, version := range []string{"2025-06-18", "2026-07-28"} {
		c := newFolder(t).connectAs(version, t.TempDir(), project.dir)
		c.same(c.session.InitializeResult().ProtocolVersion, version)
		_, err := c.session.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "dotclaude://specs/login"})
		c.ok(err)
		c.same(c.call("status", nil)["id"], "greet")
		c.same(newRepository(t).connectAs(version, project.dir).call("status", nil)["id"], "")
	}
}

func TestTheCommandFindsTheServerAndPassesTheFolder(t *testing.T) {
	project := newClaim(t, "true")
	p := newFolder(t).with("BIN=" + bin)
	p.write("calls", initialize+"\n")
	p.sh(`mkdir linked copied tools && ln -s "$BIN/dotclaude" linked && cp "$BIN/dotclaude" copied && ` +
		`ln -s "$(command -v git)" tools`)
	const onlyGit = `PATH=$PWD/tools `
	const serve = `/dotclaude mcp <calls`
	p.contains(p.sh(onlyGit+"linked"+serve), "instructions")
	p.contains(p.sh("copied"+serve), "instructions")
	elsewhere := p.start("-C", project.dir)
	elsewhere.ask(initialize)
	p.contains(elsewhere.ask(toolCall("status", "{}")), "id:greet")
	p.contains(p.sh(onlyGit+"copied/dotclaude mcp 2>&1; test $? = 1"), "dotclaude-mcp is neither in")
}

func TestThePluginsCopyStartsTheServerOnThePathOrSaysWhatIsMissing(t *testing.T) {
	p := newFolder(t).with("CLAUDE_CONFIG_DIR=" + t.TempDir())
	p.write("calls", initialize+"\n")
	p.sh("PATH=" + bin + " dotclaude install --dir plugin")
	p.contains(p.sh("plugin/bin/dotclaude mcp <calls"), "instructions")
	// The project's own file of that name is not run.
	p.write("dotclaude-mcp", "#!/bin/sh\n")
	said := p.sh("PATH=. plugin/bin/dotclaude mcp 2>&1; test $? = 1")
	p.contains(said, "add the folder that has it to the PATH")
	p.contains(said, "not with the copy in Claude Code's plugin")
}

func TestOnlyTheServerLinksTheLibrary(t *testing.T) {
	p := newFolder(t)
	const library = "github.com/modelcontextprotocol/go-sdk/mcp"
	listed := p.output(exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "dotclaude/cmd/..."))
	for line := range strings.Lines(listed) {
		name, deps, _ := strings.Cut(line, " ")
		p.must(strings.Contains(deps, library) == (name == "dotclaude/cmd/dotclaude-mcp"), "%s links %s", name, deps)
	}
}

// Every hook call pays for what a package does as the program starts. One regular expression takes some 30 allocations.
func TestNoPackageOfOursWorksAsTheCommandStarts(t *testing.T) {
	p := newFolder(t)
	trace := p.sh("GODEBUG=inittrace=1 dotclaude --version 2>&1")
	inits := regexp.MustCompile(`(?m)^init dotclaude/.* (\d+) allocs$`).FindAllStringSubmatch(trace, -1)
	p.must(len(inits) > 0, "no package of ours in %s", trace)
	for _, match := range inits {
		allocations, err := strconv.Atoi(match[1])
		p.must(err == nil && allocations < 20, "%s", match[0])
	}
}
