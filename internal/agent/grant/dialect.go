package grant

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/guard"
	"dotclaude/internal/agent/headless"
)

// Dialect is how a host words a tool call for its hook, and wants the answer.
type Dialect struct {
	// ToolKey and ArgumentsKey are in the payload, and DecisionKey and ReasonKey in the answer.
	ToolKey, ArgumentsKey, DecisionKey, ReasonKey string
	// Tools has each tool that an agent may have, by name.
	Tools map[string]Tool
}

// Tool says what one of a host's tools does.
type Tool struct {
	Kind Kind
	// Subject is the argument with the command, the path or the patch. Folder is the one that says where to run.
	Subject, Folder string
}

// Kind is a kind of tool.
type Kind string

// The kinds.
const (
	Shell Kind = "shell"
	// Write changes the one file that it names.
	Write Kind = "write"
	// Patch changes the files that lines such as "*** Update File: a.txt" name.
	Patch Kind = "patch"
	// Read changes nothing. The host keeps it to the folders that it was given.
	Read Kind = "read"
)

// ToolsOf lists the tools that a role has.
func (d Dialect) ToolsOf(role headless.Role) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.Tools)), func(name string) bool {
		kind := d.Tools[name].Kind
		return role == headless.Reviewer && (kind == Write || kind == Patch)
	})
}

// Guarded lists the tools that can change something.
func (d Dialect) Guarded() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.Tools)), func(name string) bool {
		return d.Tools[name].Kind == Read
	})
}

// Refused describes a refused call for the run's result. reason is what the agent was told.
func (d Dialect) Refused(tool string, arguments gjson.Result, reason string) string {
	subject := d.Tools[tool].subject(arguments)
	if d.Tools[tool].Kind == Patch {
		subject = strings.Join(PatchedFiles(subject), " ")
	}
	call := headless.DescribeCall(tool, subject)
	if strings.Contains(reason, guard.Prefix) {
		return call + " (by the guard)"
	}
	return call
}

// Arguments returns those of the call in a payload. A host may send the object as a string of JSON.
func (d Dialect) Arguments(payload gjson.Result) gjson.Result {
	arguments := payload.Get(d.ArgumentsKey)
	if inner := gjson.Parse(arguments.Str); inner.IsObject() && gjson.Valid(arguments.Str) {
		return inner
	}
	return arguments
}

// Call is what a tool call would do. It is zero for a tool that only reads, or that is not known.
type Call struct {
	// Command is the script of a shell tool. WorkDir is the folder that the call names for itself, if it does.
	Command, WorkDir string
	// Writes has the files that an edit changes.
	Writes []string
}

// Call reads the arguments of one call of the tool.
func (t Tool) Call(arguments gjson.Result) Call {
	switch t.Kind {
	case Shell:
		return Call{Command: t.subject(arguments), WorkDir: argument(arguments, t.Folder)}
	case Write:
		return Call{Writes: []string{t.subject(arguments)}}
	case Patch:
		return Call{Writes: PatchedFiles(t.subject(arguments))}
	}
	return Call{}
}

// subject also serves a tool whose whole input is one text.
func (t Tool) subject(arguments gjson.Result) string {
	if t.Kind == Patch {
		return cmp.Or(arguments.Str, argument(arguments, t.Subject))
	}
	return argument(arguments, t.Subject)
}

func argument(arguments gjson.Result, name string) string {
	if name == "" || !arguments.IsObject() {
		return ""
	}
	return arguments.Get(name).Str
}

// PatchedFiles returns the files that a patch changes. It takes any header with a colon for one that names a file, so
// that no new kind goes unchecked.
func PatchedFiles(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		header, file, found := strings.Cut(strings.TrimSpace(line), ":")
		if found && strings.HasPrefix(header, "***") {
			files = append(files, strings.TrimSpace(file))
		}
	}
	return files
}
