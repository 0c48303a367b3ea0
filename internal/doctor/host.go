package doctor

import (
	"context"

	"dotclaude/internal/host/claude/hostversion"
	"dotclaude/internal/host/claude/setup"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
)

// claudeVersion checks that the claude on the PATH can run the plugin. For a user without the plugin, it starts none.
func claudeVersion(ctx context.Context, p *project.Project) Finding {
	const check = "claude"
	places, err := setup.Locate(p.Getenv, p.Here.Root)
	if err != nil || !textfile.Exists(places.Marketplace.Plugin()) {
		return Finding{Check: check, OK: true, Message: "not checked without the plugin; " + hostversion.Requirement}
	}
	version := hostversion.Installed(ctx)
	if version == "" {
		const unknown = "none on the PATH gives its version; "
		return Finding{Check: check, OK: true, Message: unknown + hostversion.Requirement}
	}
	if problem := hostversion.Problem(version); problem != "" {
		return Finding{Check: check, Message: problem, Fix: hostversion.Fix}
	}
	return Finding{Check: check, OK: true, Message: "version " + version + "; " + hostversion.Requirement}
}
