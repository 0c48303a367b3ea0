package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/handoff"
	"dotclaude/internal/host/claude/install"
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
// Without the plugin nothing is broken or missing, since the commands need no setting. It then only names what would be in its way.
func (p Places) Diagnose(ctx context.Context, version string) (installed bool, found []Finding, err error) {
	files, faults := p.readAll()
	d := diagnosis{Places: p, files: files}
	manifest, err := os.ReadFile(filepath.Join(p.Marketplace.Plugin(), plugin.Manifest))
	enabled, _ := d.setting("enabledPlugins." + install.ID)
	d.installed = !errors.Is(err, fs.ErrNotExist) || enabled == "true"
	for _, fault := range faults {
		d.broken("mend the file", "%v; Claude Code ignores the whole file", fault)
	}
	d.hooks()
	d.permissions()
	d.agents()
	d.options()
	if !d.installed {
		return false, d.found, nil
	}
	d.plugin(gjson.GetBytes(manifest, "version").Str, version, len(faults) == 0)
	missing, err := p.missingIgnores(ctx, Project)
	if len(missing) > 0 {
		d.hindered(ApplyCommand(Local), "git does not ignore %s, so `git add -A` would commit agents' worktrees", worktreesDir)
	}
	return true, d.found, err
}

type diagnosis struct {
	Places
	installed bool
	files     []settings
	found     []Finding
}

func (d *diagnosis) broken(fix, format string, args ...any) {
	d.found = append(d.found, Finding{Message: fmt.Sprintf(format, args...), Fix: fix, Minor: !d.installed})
}

func (d *diagnosis) hindered(fix, format string, args ...any) {
	d.found = append(d.found, Finding{Message: fmt.Sprintf(format, args...), Fix: fix, Minor: true})
}

// setting returns the value in force, without its quotes, and the file that sets it.
// For one that is unset, the file is the user's.
func (d *diagnosis) setting(dotted string) (string, settings) {
	file, ok := deciding(d.files, key(dotted))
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

func (d *diagnosis) plugin(installed, running string, settingsRead bool) {
	const reinstall = "dotclaude install"
	switch {
	case installed == "" || !textfile.Exists(d.Marketplace.Binary()):
		d.broken(reinstall, "the plugin in %s is incomplete", d.Marketplace.Plugin())
	case installed != running:
		d.broken(reinstall+", with the newer of the two", "the plugin and its hooks are version %s, but this dotclaude is %s", installed, running)
	}
	switch enabled, file := d.setting("enabledPlugins." + install.ID); {
	case enabled == "false":
		d.broken("claude plugin enable "+install.ID+" --scope "+string(file.scope), "%s turns the plugin off", file.path)
	case enabled == "" && settingsRead:
		d.broken(reinstall, "the plugin is not registered with Claude Code")
	}
}

func (d *diagnosis) hooks() {
	if off, file := d.setting("disableAllHooks"); off == "true" {
		d.broken("remove that key", "%s sets disableAllHooks, so no agent claims its package and no guard runs", file.path)
	}
	command, file := d.setting(statusKey)
	if program, _ := missingProgram(command); program != "" {
		d.hindered(ApplyCommand(file.scope), "the status line in %s runs %s, which does not exist", file.path, program)
	}
}

func (d *diagnosis) permissions() {
	// A few calls stand for the workflow.
	needed := [][2]string{
		{"Bash", "dotclaude spec status"}, {"Bash", "dotclaude spec verify P1"}, {"Bash", "dotclaude spec merge P1"},
		{"Agent", plugin.Name + ":implementer"}, {"Agent", plugin.Name + ":reviewer"},
	}
	stops := func(rule string) bool {
		return slices.ContainsFunc(needed, func(call [2]string) bool { return covers(rule, call[0], call[1]) })
	}
	for _, file := range d.files {
		for _, rule := range slices.DeleteFunc(file.Texts(key(denyKey)), func(rule string) bool { return !stops(rule) }) {
			d.broken("remove or narrow that rule", "%s denies %s, which the workflow needs", file.path, rule)
		}
		for _, rule := range slices.DeleteFunc(file.Texts(key("permissions.ask")), func(rule string) bool { return !stops(rule) }) {
			d.hindered("remove or narrow that rule", "%s asks before %s, so the workflow stops at a prompt", file.path, rule)
		}
	}
	if d.installed && !slices.ContainsFunc(d.entries(allowKey), func(rule string) bool { return covers(rule, "Bash", needed[1][1]) }) {
		d.hindered(ApplyCommand(User), "no setting allows `dotclaude spec`, so the workflow stops at a prompt whenever an agent finishes")
	}
}

// covers reports whether a permission rule, such as Bash(git *), applies to a call.
func covers(rule, tool, argument string) bool {
	pattern, ok := strings.CutPrefix(rule, tool+"(")
	if !ok {
		return rule == tool
	}
	pattern = strings.TrimSuffix(pattern, ")")
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok && tool == "Bash" {
		pattern = prefix + " *"
	}
	pattern = strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")
	if prefix, ok := strings.CutSuffix(pattern, " .*"); ok {
		pattern = prefix + "( .*)?"
	}
	return regexp.MustCompile("^" + pattern + "$").MatchString(argument)
}

func (d *diagnosis) agents() {
	if base, file := d.setting(baseRefKey); base != "head" && (base != "" || d.installed) {
		d.hindered(ApplyCommand(file.scope), `%s is not "head", so an agent's worktree starts without your local commits`, baseRefKey)
	}
	if limit, file := d.setting(capKey); limit != "" {
		if n, err := strconv.ParseUint(limit, 10, 32); err != nil || n == 0 {
			d.hindered(ApplyCommand(file.scope), "%s sets the subagent cap to %q, which is no positive number and is ignored", file.path, limit)
		}
	}
	if list, file := d.setting(modelsKey); list != "" {
		models := d.entries(modelsKey)
		if missing := slices.DeleteFunc(agentModels(), func(model string) bool { return offered(models, model) }); len(missing) > 0 {
			d.hindered(ApplyCommand(file.scope), "%s in %s lacks %s; those agents silently run on your model", modelsKey, file.path, strings.Join(missing, ", "))
		}
	}
}

func (d *diagnosis) options() {
	path := jsonedit.Path{"pluginConfigs", install.ID, "options", "mainHandover"}
	for _, file := range d.files {
		switch mode := file.Text(path); {
		case file.Raw(path) == "":
		case file.scope != User:
			d.hindered("move it to "+d.File(User), "%s sets mainHandover, which Claude Code ignores in a project's settings", file.path)
		case !strings.EqualFold(string(handoff.ParseMode(mode)), strings.TrimSpace(mode)):
			d.hindered("set it to manual, auto or off", "%s sets mainHandover to %s, which counts as manual", file.path, file.Raw(path))
		}
	}
}
