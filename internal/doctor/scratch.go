package doctor

import (
	"fmt"

	"dotclaude/internal/checkout/scratch"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/shell"
)

// scratchCheckouts says where the kept checkouts are. They are no fault.
func scratchCheckouts(p *project.Project) []Finding {
	const check = "scratch"
	var findings []Finding
	for _, dir := range scratch.Folders(p) {
		// Build tools leave read-only folders.
		remove := fmt.Sprintf("chmod -R u+w %s && rm -rf %[1]s", shell.Quote(dir))
		message := fmt.Sprintf("merges are built in %s; while none runs, you can remove it with: %s", dir, remove)
		findings = append(findings, Finding{Check: check, OK: true, Message: message})
	}
	if len(findings) == 0 {
		return report(check, "there is no scratch checkout; the next merge makes one", nil, nil)
	}
	return findings
}
