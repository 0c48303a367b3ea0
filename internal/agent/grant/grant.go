// Package grant holds an agent of `dotclaude run` to its rights, on any host that asks a hook before a tool call.
// A call must pass the guard, and be one that package permit understands in full. All else is refused.
package grant

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/jsonline"
	"dotclaude/internal/text/markdown"
)

// Variable names the file with the Grant. It is set only on the command line of the hook.
const Variable = "DOTCLAUDE_HOOK_GRANT"

// The files in the job's folder.
const (
	grantFile   = "grant.json"
	greetedFile = "greeted"
	selfFile    = "bin/dotclaude"
)

// Grant is what one agent may do, and how its host speaks.
type Grant struct {
	Worktree string
	ReadOnly bool
	// Commands are what the agent may run as they are written.
	Commands []string
	Dialect  Dialect
}

// Launch returns what each host's launch starts from: the prompt, and the files and the variables for the hook.
// note is what else the agent should know of this host.
func Launch(setting headless.Setting, job headless.Job, dialect Dialect, note string) headless.Launch {
	grant := Grant{
		Worktree: job.Worktree, ReadOnly: job.Role == headless.Reviewer, Commands: Commands(job), Dialect: dialect,
	}
	prompt := []string{job.Instructions, Describe(job) + note, job.Briefing}
	if job.Role == headless.Reviewer {
		prompt = append(prompt, headless.AskForVerdict)
	}
	bin := filepath.Dir(filepath.Join(job.Folder, selfFile))
	return headless.Launch{
		Env:   []string{"PATH=" + bin + string(os.PathListSeparator) + setting.Project.Getenv("PATH")},
		Input: strings.Join(prompt, "\n\n") + "\n",
		Files: map[string]string{
			grantFile: jsonline.String(grant),
			selfFile:  setting.SelfScript(),
		},
	}
}

// Hook returns the shell command that answers the payload of a tool call. If it cannot, it exits 2, which hosts take
// for a refusal.
func Hook(setting headless.Setting, job headless.Job) string {
	file := filepath.Join(job.Folder, grantFile)
	return Variable + "=" + shell.Quote(file) + " " + shell.Quote(setting.Self) + " hook || exit 2"
}

// Greeting returns the shell command for the start of the session. It shows that the host runs the hooks.
func Greeting(job headless.Job) string {
	return ": > " + shell.Quote(filepath.Join(job.Folder, greetedFile))
}

// Unhooked returns why the host is unusable if it has not run the Greeting, and else "".
// suspects is what the user should look for.
func Unhooked(job headless.Job, suspects string) string {
	if textfile.Exists(filepath.Join(job.Folder, greetedFile)) {
		return ""
	}
	return "it did not run dotclaude's hook, which decides the agent's calls; look for " + suspects
}

// Commands returns what an agent may run as it is written.
func Commands(job headless.Job) []string {
	commands := lists.Filter(job.Commands, func(command string) bool { return command != "" })
	if job.Role != headless.Reviewer {
		commands = append(commands, cmdline.Spec("verify", job.Package, "--dry-run --in ."))
	}
	slices.Sort(commands)
	return slices.Compact(commands)
}

// Describe spares the agent the turns in which it would find its rights by trial.
func Describe(job headless.Job) string {
	may := "read the files of your worktree and its history"
	if job.Role != headless.Reviewer {
		may = "read and edit the files of your worktree, commit there with plain git commands " +
			"(no `-C` or `-c`; stage files by name)"
	}
	text := "Nobody is there to approve a tool call, so one that would need approval is refused. You may " + may +
		", and run these commands as they are written, from the worktree's root:\n\n"
	for _, command := range Commands(job) {
		text += "- " + markdown.Span(command) + "\n"
	}
	return text + "\nSearch with Grep and Glob, not with `find` or `rg`. " +
		"If the work needs a command that is refused, name it in your report.\n"
}
