package doctor

import (
	"dotclaude/internal/host/hosts"
	"dotclaude/internal/project"
)

// otherHosts checks each host that `dotclaude install --host` has written to.
func otherHosts(p *project.Project) []Finding {
	var findings []Finding
	for _, host := range hosts.Kits() {
		for _, found := range host.Diagnose(p.Getenv) {
			findings = append(findings, Finding{Check: host.Name, OK: found.OK, Message: found.Message, Fix: found.Fix})
		}
	}
	return findings
}
