package specfile

import (
	"cmp"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/store"
)

// Living is what the living specs say.
type Living struct {
	Findings
	store.Living
	// Capabilities names every spec, also those that were not parsed.
	Capabilities []string
}

// LivingFile returns the path of a capability's living spec, relative to the checkout.
func LivingFile(capability string) string { return project.SpecsDir + "/" + capability + ".md" }

// ReadLiving reads every living spec.
func ReadLiving(root string) Living {
	return readLiving(root, func(string, []int64) bool { return true })
}

// Living reads the living specs that bear on the change.
func (c *Change) Living() Living { return ReadLivingFor(c.Root, c.Spec.Requirements) }

// ReadLivingFor reads the living specs that share a number or a capability with the requirements.
func ReadLivingFor(root string, requirements []store.Requirement) Living {
	numbers, capabilities := map[int64]bool{}, map[string]bool{}
	for _, requirement := range requirements {
		numbers[requirement.Number], capabilities[strings.ToLower(requirement.Capability)] = true, true
	}
	return readLiving(root, func(capability string, mentioned []int64) bool {
		return capabilities[strings.ToLower(capability)] || slices.ContainsFunc(mentioned, func(n int64) bool { return numbers[n] })
	})
}

// readLiving parses the wanted specs, and as few others as it takes to know the highest number.
func readLiving(root string, wanted func(capability string, mentioned []int64) bool) Living {
	var living Living
	type skipped struct {
		capability, text string
		highest          int64
	}
	var rest []skipped
	living.Capabilities = living.list(root, project.SpecsDir)
	for _, capability := range living.Capabilities {
		text, found := living.readText(root, LivingFile(capability))
		if mentioned := mentions(text); found && wanted(capability, mentioned) {
			living.Requirements = append(living.Requirements, living.parseSpec(capability, text)...)
		} else if len(mentioned) > 0 {
			rest = append(rest, skipped{capability, text, slices.Max(mentioned)})
		}
	}
	living.Highest = Highest(living.Requirements)
	slices.SortFunc(rest, func(a, b skipped) int { return cmp.Compare(b.highest, a.highest) })
	for _, spec := range rest {
		if spec.highest > living.Highest {
			living.Highest = max(living.Highest, Highest(new(Findings).parseSpec(spec.capability, spec.text)))
		}
	}
	return living
}

func (f *Findings) parseSpec(capability, text string) []store.Requirement {
	var requirements []store.Requirement
	for _, requirement := range f.parse(LivingFile(capability), text, "spec", "capability", capability).requirements(capability) {
		requirements = append(requirements, requirement.Requirement)
	}
	return requirements
}

// Highest returns the highest number among the requirements, or 0.
func Highest(requirements []store.Requirement) (highest int64) {
	for _, requirement := range requirements {
		highest = max(highest, requirement.Number)
	}
	return highest
}

// mentions returns the number of every requirement id in the text, be it a heading or not.
func mentions(text string) []int64 {
	var numbers []int64
	for _, after := range strings.Split(text, "REQ-")[1:] {
		digits := after[:len(after)-len(strings.TrimLeft(after, "0123456789"))]
		if number, ok := Number("REQ-" + digits); ok {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
