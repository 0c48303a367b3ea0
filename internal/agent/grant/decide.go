package grant

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/guard"
	"dotclaude/internal/agent/permit"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonline"
)

// NotGranted is the reason for refusing a call that the runner has not granted.
const NotGranted = "dotclaude run has not granted this call, and nobody is there to approve it. " +
	"Keep to your worktree, plain git commands and the commands in your instructions, " +
	"and search with Read, Grep and Glob. If the work needs this call, name it in your report."

// Serve reads one payload, and writes its Answer.
func Serve(file string, in io.Reader, out io.Writer, getenv func(string) string) error {
	payload, err := textfile.ReadAll("the hook payload", in, 64*textfile.MiB)
	if err != nil {
		return err
	}
	answer, err := Answer(file, payload, getenv)
	if err != nil {
		return err
	}
	return jsonline.Write(out, answer)
}

// Answer returns what to print for a hook's payload, by the grant in the file. It is empty for a call that is left to
// the host. After an error the hook must fail, so that the call is refused.
func Answer(file string, payload []byte, getenv func(string) string) (map[string]string, error) {
	data, err := textfile.ReadBytes(file, 16*textfile.MiB)
	if err != nil {
		return nil, err
	}
	var g Grant
	if err := json.Unmarshal(data, &g); err != nil {
		return nil, fmt.Errorf("read %s: %w", file, err)
	}
	d := g.Dialect
	tool := d.Tools[gjson.GetBytes(payload, d.ToolKey).Str]
	if tool.Kind == Read {
		return map[string]string{}, nil
	}
	p, err := FindWorktree(g.Worktree, getenv)
	if err != nil {
		return nil, err
	}
	reason := NotGranted
	if p != nil && json.Valid(payload) {
		reason = g.refusal(p, tool, d.Arguments(gjson.ParseBytes(payload)))
	}
	if reason != "" {
		return map[string]string{d.DecisionKey: "deny", d.ReasonKey: reason}, nil
	}
	return map[string]string{d.DecisionKey: "allow"}, nil
}

// FindWorktree returns the project as seen from an agent's worktree, or nil if that is none any more. One that has lost
// its .git is a folder of the main checkout, where a commit would move the user's branch.
func FindWorktree(worktree string, getenv func(string) string) (*project.Project, error) {
	p, err := project.Find(worktree, getenv, time.Now)
	if err != nil || !p.Here.Linked() || !textfile.SamePlace(p.Here.Root, worktree) {
		return nil, err
	}
	return p, nil
}

// refusal returns why the call may not be made, or "".
func (g Grant) refusal(p *project.Project, tool Tool, arguments gjson.Result) string {
	call := tool.Call(arguments)
	dir, plain := resolve(p.Here.Root, call.WorkDir)
	if !plain {
		return NotGranted
	}
	caller := guard.Caller{Dir: dir, Session: p.Main, Builder: !g.ReadOnly, Getenv: p.Getenv}
	agent := permit.Agent{
		Worktree: p.Here.Root, Dir: dir, ReadOnly: g.ReadOnly,
		Commands: func() []string { return g.Commands },
	}
	if tool.Kind != Shell {
		return refuseWrites(caller, agent, call.Writes)
	}
	_, permitted := agent.Shell(call.Command)
	return refusalOf(caller.Shell(call.Command), permitted)
}

func refuseWrites(caller guard.Caller, agent permit.Agent, files []string) string {
	if len(files) == 0 {
		return NotGranted
	}
	for _, file := range files {
		path, plain := resolve(agent.Dir, file)
		_, permitted := agent.Write(path)
		if reason := refusalOf(caller.Write(path), plain && permitted); reason != "" {
			return reason
		}
	}
	return ""
}

func refusalOf(guardsReason string, permitted bool) string {
	switch {
	case guardsReason != "":
		return guard.Denial(guardsReason)
	case !permitted:
		return NotGranted
	}
	return ""
}

// resolve returns the path from dir, and whether each host would read it so. Some expand "~", drop "@" or spaces,
// decode "%2e", or drop "name/.." before the kernel follows a link of that name.
func resolve(dir, path string) (resolved string, plain bool) {
	own := strings.TrimPrefix(path, dir)
	plain = !strings.HasPrefix(path, "~") && !strings.HasPrefix(path, "@") && path == strings.TrimSpace(path) &&
		!strings.ContainsAny(own, "%\x00") && !strings.Contains("/"+path+"/", "/../")
	if filepath.IsAbs(path) {
		return filepath.Clean(path), plain
	}
	return filepath.Join(dir, path), plain
}
