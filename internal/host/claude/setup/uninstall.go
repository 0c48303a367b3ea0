package setup

import (
	"context"

	"dotclaude/internal/host/claude/install"
)

// Uninstall removes the plugin, and warns of each settings file whose status line runs a dotclaude that is now gone.
func (p Places) Uninstall(ctx context.Context, version string) (install.Result, error) {
	result, err := p.Marketplace.Uninstall(ctx, version)
	if err != nil {
		return install.Result{}, err
	}
	files, _ := p.readAll() // Claude Code ignores a file that cannot be read
	for _, file := range files {
		program, _ := missingProgram(file.Text(key(statusKey)))
		if program != "" {
			fix := "dotclaude setup settings --remove --scope " + string(file.scope)
			result.Warnings = append(result.Warnings, "your status line still runs the removed plugin; run: "+fix)
		}
	}
	return result, nil
}
