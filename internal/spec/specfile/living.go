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
	numbers := map[int64]bool{}
	capabilities := map[string]bool{}
	for _, requirement := range requirements {
		numbers[requirement.Number] = true
		capabilities[strings.ToLower(requirement.Capability)] = true
	}
	return readLiving(root, func(capability string, mentioned []int64) bool {
		if capabilities[strings.ToLower(capability)] {
			return true
		}
		return slices.ContainsFunc(mentioned, func(n int64) bool { return numbers[n] })
	})
}

// readLiving parses the wanted specs, and as few others as it takes to know the highest number.
func readLiving(root string, wanted func(capability string, mentioned []int64) bool) Living {
	var living Living
	var unparsed []unparsedSpec
	living.Capabilities = living.listIDs(root, project.SpecsDir)
	for _, capability := range living.Capabilities {
		text, found := living.readText(root, LivingFile(capability))
		if !found {
			continue
		}
		mentioned := MentionedNumbers(text)
		if wanted(capability, mentioned) {
			living.Requirements = append(living.Requirements, living.parseSpec(capability, text)...)
		} else if len(mentioned) > 0 {
			unparsed = append(unparsed, unparsedSpec{capability, text, slices.Max(mentioned)})
		}
	}
	living.Highest = Highest(living.Requirements)
	slices.SortFunc(unparsed, func(a, b unparsedSpec) int { return cmp.Compare(b.highestMention, a.highestMention) })
	for _, spec := range unparsed {
		if spec.highestMention <= living.Highest {
			break
		}
		var ignored Findings
		requirements := ignored.parseSpec(spec.capability, spec.text)
		living.Highest = max(living.Highest, Highest(requirements))
	}
	return living
}

// unparsedSpec is a living spec that was read but not wanted. None of its requirements is above highestMention.
type unparsedSpec struct {
	capability, text string
	highestMention   int64
}

func (f *Findings) parseSpec(capability, text string) []store.Requirement {
	doc := f.parse(LivingFile(capability), text, "spec", "capability", capability)
	var requirements []store.Requirement
	for _, requirement := range doc.requirements(capability) {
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

// MentionedNumbers returns the number of every requirement id in the text, be it a heading or not.
func MentionedNumbers(text string) []int64 {
	var numbers []int64
	for _, after := range strings.Split(text, idPrefix)[1:] {
		if number, ok := Number(idPrefix + leadingDigits(after)); ok {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
