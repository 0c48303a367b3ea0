package doctor

import (
	"context"

	"dotclaude/internal/host/claude/setup"
	"dotclaude/internal/project"
)

// installation checks the plugin and Claude Code's settings. The commands work without either.
func installation(ctx context.Context, p *project.Project, version string) []Finding {
	const check = "plugin"
	places, err := setup.Locate(p.Getenv, p.Here.Root)
	if err != nil {
		return report(check, "not checked: "+err.Error(), nil, nil)
	}
	installed, found, err := places.Diagnose(ctx, version)
	var findings []Finding
	for _, finding := range found {
		findings = append(findings, Finding{
			Check: check, OK: finding.Minor, Message: finding.Message, Fix: finding.Fix,
		})
	}
	switch {
	case !installed:
		return append(report(check, "not installed; `dotclaude install` adds it to Claude Code", nil, err), findings...)
	case len(findings) == 0 || err != nil:
		well := "version " + version + ", like this dotclaude, and the settings suit the workflow"
		return append(findings, report(check, well, nil, err)...)
	}
	return findings
}
