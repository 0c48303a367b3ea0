package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/handoff"
	"dotclaude/internal/host/claude/install"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonedit"
	"dotclaude/plugin"
)

// Finding is something about the install that stops the workflow, or with Minor set only hinders it.
type Finding struct {
	Message, Fix string
	Minor        bool
}

// Diagnose checks the installed plugin against this program's version, and the settings in force against the workflow.
// Without the plugin nothing is broken or missing, since the commands need no setting. It then only names what would
// be in the plugin's way.
func (p Places) Diagnose(ctx context.Context, version string) (installed bool, found []Finding, err error) {
	files, faults := p.readAll()
	d := diagnosis{Places: p, files: files}
	manifest, err := os.ReadFile(filepath.Join(p.Marketplace.Plugin(), plugin.Manifest))
	hasManifest := !errors.Is(err, fs.ErrNotExist)
	enabled, _ := d.setting(enabledKey)
	d.installed = hasManifest || enabled == "true"

	for _, fault := range faults {
		d.major("mend the file", "%v; Claude Code ignores the whole file", fault)
	}
	d.checkHooks()
	d.checkPermissions()
	d.checkAgents()
	d.checkModels()
	d.checkOptions()
	if !d.installed {
		return false, d.found, nil
	}
	d.checkVersion(gjson.GetBytes(manifest, "version").Str, version)
	d.checkEnabled(len(faults) == 0)
	missing, err := p.missingIgnores(ctx, Project)
	if err != nil {
		return true, d.found, err
	}
	if len(missing) > 0 {
		d.minor(applyCommand(Local),
			"git does not ignore %s, so `git add -A` would commit agents' worktrees", worktreesDir)
	}
	return true, d.found, nil
}

const (
	enabledKey = "enabledPlugins." + install.ID
	reinstall  = "dotclaude install"
)

type diagnosis struct {
	Places
	installed bool
	files     []settings
	found     []Finding
}

// major adds a finding that stops the workflow, if the plugin is installed.
func (d *diagnosis) major(fix, format string, args ...any) {
	d.found = append(d.found, Finding{Message: fmt.Sprintf(format, args...), Fix: fix, Minor: !d.installed})
}

// minor adds a finding that only hinders the workflow.
func (d *diagnosis) minor(fix, format string, args ...any) {
	d.found = append(d.found, Finding{Message: fmt.Sprintf(format, args...), Fix: fix, Minor: true})
}

// setting returns the value in force, without its quotes, and the file that sets it.
// For one that is unset, the file is the user's.
func (d *diagnosis) setting(dotted string) (string, settings) {
	file, ok := strongest(d.files, key(dotted))
	if !ok {
		return "", settings{scope: User, path: d.File(User)}
	}
	return gjson.Parse(file.Raw(key(dotted))).String(), file
}

// entries returns a list that Claude Code joins from every scope.
func (d *diagnosis) entries(dotted string) (all []string) {
	for _, file := range d.files {
		all = append(all, file.Texts(key(dotted))...)
	}
	return all
}

func (d *diagnosis) checkVersion(installed, running string) {
	switch {
	case installed == "" || !textfile.Exists(d.Marketplace.Binary()):
		d.major(reinstall, "the plugin in %s is incomplete", d.Marketplace.Plugin())
	case installed != running:
		d.major(reinstall+", with the newer of the two",
			"the plugin and its hooks are version %s, but this dotclaude is %s", installed, running)
	}
}

func (d *diagnosis) checkEnabled(allFilesRead bool) {
	enabled, file := d.setting(enabledKey)
	switch {
	case enabled == "false":
		fix := "claude plugin enable " + install.ID + " --scope " + string(file.scope)
		d.major(fix, "%s turns the plugin off", file.path)
	case enabled == "" && allFilesRead:
		d.major(reinstall, "the plugin is not registered with Claude Code")
	}
}

// HooksDisabledBy returns the settings file that turns all hooks off, or "" if they are on.
func (p Places) HooksDisabledBy() string {
	files, _ := p.readAll() // Claude Code ignores a file with a fault
	d := diagnosis{Places: p, files: files}
	disabled, file := d.setting("disableAllHooks")
	if disabled != "true" {
		return ""
	}
	return file.path
}

func (d *diagnosis) checkHooks() {
	if path := d.HooksDisabledBy(); path != "" {
		d.major("remove that key", "%s sets disableAllHooks, so no agent claims its package and no guard runs", path)
	}
	command, file := d.setting(statusKey)
	program, _ := missingProgram(command)
	if program != "" {
		d.minor(applyCommand(file.scope), "the status line in %s runs %s, which does not exist", file.path, program)
	}
}

func (d *diagnosis) checkPermissions() {
	const fix = "remove or narrow that rule"
	for _, file := range d.files {
		for _, rule := range lists.Filter(file.Texts(key(denyKey)), coversWorkflow) {
			d.major(fix, "%s denies %s, which the workflow needs", file.path, rule)
		}
		for _, rule := range lists.Filter(file.Texts(key("permissions.ask")), coversWorkflow) {
			d.minor(fix, "%s asks before %s, so the workflow stops at a prompt", file.path, rule)
		}
	}
	if d.installed && !anyCovers(d.entries(allowKey), "Bash", "dotclaude spec verify P1") {
		d.minor(applyCommand(User),
			"no setting allows `dotclaude spec`, so the workflow stops at a prompt whenever an agent finishes")
	}
}

func (d *diagnosis) checkAgents() {
	base, file := d.setting(baseRefKey)
	if base != "head" && (base != "" || d.installed) {
		d.minor(applyCommand(file.scope),
			`%s is not "head", so an agent's worktree starts without your local commits`, baseRefKey)
	}

	limit, file := d.setting(capKey)
	if limit != "" && !isPositiveNumber(limit) {
		d.minor(applyCommand(file.scope),
			"%s sets the subagent cap to %q, which is no positive number and is ignored", file.path, limit)
	}
}

func isPositiveNumber(text string) bool {
	n, err := strconv.ParseUint(text, 10, 32)
	return err == nil && n > 0
}

func (d *diagnosis) checkOptions() {
	path := jsonedit.Path{"pluginConfigs", install.ID, "options", "mainHandover"}
	for _, file := range d.files {
		if file.Raw(path) == "" {
			continue
		}
		typed := strings.TrimSpace(file.Text(path))
		isMode := strings.EqualFold(string(handoff.ParseMode(typed)), typed)
		switch {
		case file.scope != User:
			d.minor("move it to "+d.File(User),
				"%s sets mainHandover, which Claude Code ignores in a project's settings", file.path)
		case !isMode:
			d.minor("set it to manual, auto or off",
				"%s sets mainHandover to %s, which counts as manual", file.path, file.Raw(path))
		}
	}
}
