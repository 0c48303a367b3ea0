package check

import (
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/clash"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// readRequirements returns the named living requirements as untested, each with its tests as they were typed.
func readRequirements(root string, names []string) (requirements []Requirement, warnings []string, err error) {
	living := specfile.ReadLiving(root)
	files, faults := bindings.OpenLiving(root)
	if err := refuseFaults(slices.Concat(living.Faults, faults)); err != nil {
		return nil, nil, err
	}
	chosen, err := choose(living, names)
	if err != nil {
		return nil, nil, err
	}
	uses := map[int64]int{}
	for _, r := range living.Requirements {
		uses[r.Number]++
	}
	bound := bindings.Set{}
	for _, file := range files {
		bound.Merge(file.Set())
		for _, entry := range file.Entries {
			if uses[entry.Number] == 0 && len(names) == 0 {
				const warning = "%s:%d: %s is not in the living specs, so its tests are left out"
				warnings = append(warnings, fmt.Sprintf(warning, file.Path, entry.Line, entry.ID()))
			}
		}
	}
	requirements = []Requirement{}
	for _, r := range chosen {
		if uses[r.Number] > 1 {
			cause := r.ID() + " stands twice in the living specs, so its tests cannot be told from the other's"
			return nil, nil, store.Refuse(store.CodeDuplicateRequirement.At(r.File, r.Line, cause, clash.LivingFix))
		}
		requirements = append(requirements, Requirement{
			ID: r.ID(), Status: Untested, Tests: append([]string{}, bound[r.ID()]...),
			Name: r.Name, Capability: r.Capability, File: r.File, Line: r.Line, Exempt: specfile.Untested(r.Text),
			basis: basisOf(r.Digest, bound[r.ID()]),
		})
	}
	return requirements, warnings, nil
}

func refuseFaults(faults []textfile.Fault) error {
	return store.Refuse(specfile.BadFiles(faults, cmdline.Spec("check"))...)
}

// choose returns the requirements that the names stand for, or all for no name.
func choose(living specfile.Living, names []string) ([]store.Requirement, error) {
	if len(names) == 0 {
		return living.Requirements, nil
	}
	var matchers []func(store.Requirement) bool
	var unknown []store.Refusal
	for _, name := range names {
		if slices.ContainsFunc(living.Capabilities, func(c string) bool { return strings.EqualFold(c, name) }) {
			matchers = append(matchers, func(r store.Requirement) bool { return strings.EqualFold(r.Capability, name) })
			continue
		}
		numbers, _ := specfile.TypedNumbers([]string{name}) // any other name has none, and so matches nothing
		matches := func(r store.Requirement) bool { return slices.Contains(numbers, r.Number) }
		matchers = append(matchers, matches)
		if !slices.ContainsFunc(living.Requirements, matches) {
			unknown = append(unknown, unknownName(living, name))
		}
	}
	return lists.Filter(living.Requirements, func(r store.Requirement) bool {
		return slices.ContainsFunc(matchers, func(matches func(store.Requirement) bool) bool { return matches(r) })
	}), store.Refuse(unknown...)
}

func unknownName(living specfile.Living, name string) store.Refusal {
	fix := "archive a change first: " + project.SpecsDir + " has no spec"
	if len(living.Capabilities) > 0 {
		fix = "name a requirement in " + project.SpecsDir + ", or one of: " + phrase.List(living.Capabilities)
	}
	return store.CodeUnknownRequirement.Refusal(fmt.Sprintf("%q is no living requirement and no capability", name), fix)
}

// Names returns what a request can name in a checkout, each with a description.
func Names(root string) map[string]string {
	living := specfile.ReadLiving(root)
	names := map[string]string{}
	for _, r := range living.Requirements {
		names[r.ID()] = r.Name
		names[r.Capability] = "capability"
	}
	return names
}
