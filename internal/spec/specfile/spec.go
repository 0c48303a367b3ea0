package specfile

import (
	"dotclaude/internal/project"
	"dotclaude/internal/spec/ident"
	"dotclaude/store"
)

// Spec is one living spec.
type Spec struct {
	Findings
	Capability   string
	Requirements []store.Requirement
	// Text is the whole file. Found is false if it is missing or unreadable.
	Text  string
	Found bool
}

// Capabilities names the living specs in a checkout.
func Capabilities(root string) []string {
	var ignored Findings
	return ignored.listIDs(root, project.SpecsDir)
}

// ReadSpec reads one living spec.
func ReadSpec(root, capability string) Spec {
	spec := Spec{Capability: capability}
	if !ident.Valid(capability) {
		return spec
	}
	spec.Text, spec.Found = spec.readText(root, LivingFile(capability))
	if spec.Found {
		spec.Requirements = spec.parseSpec(capability, spec.Text)
	}
	return spec
}
