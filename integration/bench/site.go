package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"dotclaude/integration/fixture"
	"dotclaude/integration/release"
)

// tools are the programs that the measurements and their projects need.
const tools = "hyperfine sqlite3 time git sh env cat chmod du grep mkdir rm seq sleep sync"

// site is the folder of one build's projects, and the environment that its commands run in.
type site struct {
	build release.Build
	dir   string
	env   []string
}

// recopy replaces the copy of the program. Two copies of one binary differ by up to a tenth in how fast they start,
// so no single one may decide a figure.
func (s *site) recopy() {
	program := s.path("bin/dotclaude")
	check(os.Remove(program))
	output(exec.Command("cp", filepath.Join(s.build.Bin(), "dotclaude"), program))
}

// newSite makes the folder, which is also the home. The PATH has only the build and the tools.
func newSite(dir string, build release.Build) *site {
	s := &site{build: build, dir: dir}
	// One binary starts up to a millisecond slower as the linker wrote it than as a copy, and `go build` leaves
	// either. So each build is timed as a copy.
	check(os.CopyFS(s.path("bin"), os.DirFS(build.Bin())))
	check(os.MkdirAll(s.path("tools"), 0o777))
	for name := range strings.FieldsSeq(tools) {
		// `make bench-peers` needs only some. The shell names one that is missing when it is called.
		if path, err := exec.LookPath(name); err == nil {
			check(os.Symlink(path, s.path("tools/"+name)))
		}
	}
	s.env = []string{
		"PATH=" + s.path("bin") + ":" + s.path("tools"),
		"HOME=" + dir, "CLAUDE_CONFIG_DIR=" + s.path(".claude"), "USER=bench",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=bench", "GIT_AUTHOR_EMAIL=bench@example.com",
		"GIT_COMMITTER_NAME=bench", "GIT_COMMITTER_EMAIL=bench@example.com",
	}
	return s
}

func (s *site) path(name string) string { return filepath.Join(s.dir, name) }

func (s *site) write(name, text string) {
	check(os.MkdirAll(filepath.Dir(s.path(name)), 0o777))
	check(os.WriteFile(s.path(name), []byte(text), 0o666))
}

// sh runs a script in one of the projects, and returns its output.
func (s *site) sh(project, script string, args ...string) string {
	cmd := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir = s.path(project)
	cmd.Env = s.env
	return output(cmd)
}

// output runs a command that must succeed, and returns its trimmed output.
func output(cmd *exec.Cmd) string {
	text, err := cmd.CombinedOutput()
	if err != nil {
		panic(fmt.Errorf("%s: %w\n%s", cmd, err, text))
	}
	return strings.TrimSpace(string(text))
}

// These are what the host sends, with the project's folder left open.
const (
	guardPayload = `{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,
		"agent_id":"a","agent_type":"dotclaude:implementer","tool_name":"Bash",
		"tool_input":{"command":"go test ./... && git add -A && git commit -m 'Add the handler'"}}`
	statusLinePayload = `{"session_id":"s","cwd":%q,"workspace":{"current_dir":%[1]q,"project_dir":%[1]q},
		"context_window":{"used_percentage":12,"current_usage":{"input_tokens":24000}},
		"rate_limits":{"five_hour":{"used_percentage":16,"resets_at":4102444800},
			"seven_day":{"used_percentage":40,"resets_at":4102444800}}}`
)

// makeProject makes a project with its store, and the payloads that the host would send there.
func (s *site) makeProject(name string, changes int) {
	check(fixture.Write(s.path(name), changes))
	s.write(name+"/guard.json", fmt.Sprintf(guardPayload, s.path(name)))
	s.write(name+"/statusline.json", fmt.Sprintf(statusLinePayload, s.path(name)))
	s.sh(name, "dotclaude init && dotclaude statusline < statusline.json | grep -q change-")
}
