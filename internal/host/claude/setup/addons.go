package setup

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"dotclaude/internal/sys/textfile"
)

// Addon is the state of one optional tool, which others make and Claude can run from its shell.
type Addon struct {
	// Plugin is only a key, which released scripts may read. No plugin has that name.
	Plugin  string `json:"plugin"`
	Tool    string `json:"tool"`
	Purpose string `json:"purpose"`
	// Found says that the tool is on the PATH. Problem is set if it does not run.
	Found   bool   `json:"found"`
	Version string `json:"version,omitempty"`
	Problem string `json:"problem,omitempty"`
	// Index is "built" or "missing", for a tool that keeps one.
	Index string `json:"index,omitempty"`
}

// Step is something that an add-on still needs.
type Step struct {
	Text string `json:"text"`
	// Command does it, if one can. Global says that it changes the computer, so setup never runs it.
	Command string `json:"command,omitempty"`
	Global  bool   `json:"global"`
}

// Addons is the state of the tools, and the steps on offer.
type Addons struct {
	Project string  `json:"project"`
	Tools   []Addon `json:"addons"`
	Steps   []Step  `json:"steps"`
}

// FindAddons looks for each tool.
func FindAddons(ctx context.Context, project string) Addons {
	graph := probe(ctx, project, "dotclaude-codegraph", "codegraph")
	graph.Purpose = "finds symbols and their callers in an index of the project"
	browser := probe(ctx, project, "dotclaude-browser", "agent-browser")
	browser.Purpose = "drives a browser, to check a web page"
	docs := probe(ctx, project, "dotclaude-docs", "npx")
	docs.Purpose = "runs tools from npm, and comes with the npm that installs the other two"
	steps := []Step{}
	if !docs.Found {
		steps = append(steps, Step{Text: "install Node.js, which brings npm and npx", Global: true})
	}
	if !graph.Found {
		steps = append(steps, npmInstall("codegraph", "@colbymchenry/codegraph"))
	}
	if textfile.Exists(filepath.Join(project, ".codegraph")) {
		graph.Index = "built"
	} else {
		graph.Index = "missing"
		// Not `codegraph install`, which edits Claude Code's configuration.
		steps = append(steps, Step{Text: "build the project's index", Command: "codegraph init -y"})
	}
	if !browser.Found {
		steps = append(steps, npmInstall("agent-browser", "agent-browser"))
	}
	return Addons{Project: project, Tools: []Addon{graph, browser, docs}, Steps: steps}
}

func npmInstall(tool, npmPackage string) Step {
	return Step{Text: "install " + tool, Command: "npm install -g " + npmPackage, Global: true}
}

// probe looks for a tool on the PATH, and asks it for its version.
func probe(ctx context.Context, dir, plugin, tool string) Addon {
	addon := Addon{Plugin: plugin, Tool: tool}
	if _, err := exec.LookPath(tool); err != nil {
		return addon
	}
	addon.Found = true
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, tool, "--version")
	cmd.Dir = dir
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil {
		addon.Problem = fmt.Sprintf("`%s --version` failed: %v", tool, err)
		return addon
	}
	line, _, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	addon.Version = strings.TrimSpace(strings.TrimPrefix(line, tool))
	return addon
}

// ApplyAddons runs the steps that stay inside the project and whose tool is there, and returns the state after them.
// Their output goes to progress.
func ApplyAddons(ctx context.Context, project string, progress io.Writer) (Addons, error) {
	for _, step := range FindAddons(ctx, project).Steps {
		if step.Global {
			continue
		}
		words := strings.Fields(step.Command)
		cmd := exec.CommandContext(ctx, words[0], words[1:]...)
		if cmd.Err != nil {
			continue // the step stays on offer, after the one that installs its tool
		}
		cmd.Dir = project
		cmd.Stdout = progress
		cmd.Stderr = progress
		if err := cmd.Run(); err != nil {
			return Addons{}, fmt.Errorf("%s: %w", step.Command, err)
		}
	}
	return FindAddons(ctx, project), nil
}
