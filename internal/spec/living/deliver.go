// Package living works out what a change does to the living specs: where its requirements go, and how an amendment
// merges with a text that has changed since. It writes no file itself.
package living

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Delivery is the living specs as they are with some requirements in them.
type Delivery struct {
	// Specs are the files, edited and not saved.
	Specs    []*specfile.Edit
	Warnings []string
}

// Deliver puts requirements of the change into the living specs. What a spec already has is left alone, so an
// interrupted archive can do it again. A new requirement goes to its former place, if it has one, or else to the end.
func Deliver(
	ctx context.Context, files *specfile.Change, requirements []store.Requirement, places []store.Displaced,
) (Delivery, error) {
	living := specfile.ReadLivingFor(files.Root, requirements)
	typed := map[string]string{}
	for _, r := range files.Requirements {
		typed[r.ID()+r.Digest] = r.Source
	}
	var d Delivery
	var back []returning
	added := map[*specfile.Edit][]string{}
	capabilities := map[*specfile.Edit]string{}
	for _, r := range requirements {
		now, present := Find(living, r.Number)
		capability := capabilityOf(r, living)
		spec, err := d.open(files.Root, capability)
		if err != nil {
			return d, err
		}
		block, ok := typed[r.ID()+r.Digest]
		if !ok {
			block = specfile.Render(r)
		}
		place := placeOf(places, r, capability)
		switch {
		case r.Base == "" && !present && place >= 0:
			back = append(back, returning{spec: spec, number: r.Number, block: block, place: place})
		case r.Base == "" && !present:
			added[spec] = append(added[spec], block)
			capabilities[spec] = capability
		case r.Base == "", now.Digest == r.Digest, r.Removes && !present:
			// The spec has it already.
		case !present:
			d.warn("%s has left the living specs, so its amendment is left out", r.ID())
		default:
			if err := d.amend(ctx, spec, files, r, block); err != nil {
				return d, err
			}
		}
	}
	putInPlaces(back, places)
	for spec, blocks := range added {
		spec.Append("spec", capabilities[spec], strings.Join(blocks, "\n\n"))
	}
	return d, nil
}

// capabilityOf names the living spec that a requirement goes to. An amendment follows the text that it amends.
func capabilityOf(r store.Requirement, living specfile.Living) string {
	if now, present := Find(living, r.Number); present && r.Base != "" {
		return now.Capability
	}
	isSame := func(name string) bool { return strings.EqualFold(name, r.Capability) }
	name, found := lists.Find(living.Capabilities, isSame)
	if found {
		return name
	}
	return r.Capability
}

func (d *Delivery) open(root, capability string) (*specfile.Edit, error) {
	file := specfile.LivingFile(capability)
	if spec, found := lists.Find(d.Specs, func(spec *specfile.Edit) bool { return spec.File == file }); found {
		return spec, nil
	}
	spec, err := specfile.OpenEdit(root, file)
	if err != nil {
		return nil, err
	}
	d.Specs = append(d.Specs, spec)
	return spec, nil
}

// amend never overwrites a text that the amendment did not start from. The gate refuses such a base,
// but the spec can move between the gate and a later run that finishes the archive.
func (d *Delivery) amend(
	ctx context.Context, spec *specfile.Edit, files *specfile.Change, r store.Requirement, block string,
) error {
	now, _ := spec.Find(r.Number)
	switch {
	case now.Digest != r.Base:
		base, _ := specfile.Find(files.Bases, r.Number)
		merged, clean, err := Merge(ctx, Sides{Ours: block, Base: base.Source, Theirs: now.Source, Removes: r.Removes})
		if err != nil {
			return err
		}
		if !clean {
			d.warn("%s has changed in %s since it was amended, and the two edits conflict", r.ID(), spec.File)
		}
		block = merged
	case r.Removes:
		block = ""
	}
	spec.Replace(now, block)
	return nil
}

func (d *Delivery) warn(format string, args ...any) {
	d.Warnings = append(d.Warnings, fmt.Sprintf(format, args...))
}

// Find returns the living requirement with the number.
func Find(living specfile.Living, number int64) (store.Requirement, bool) {
	return lists.Find(living.Requirements, func(r store.Requirement) bool { return r.Number == number })
}

// CheckEditable refuses files whose requirements cannot be told apart, and so cannot be edited safely.
// again is the command to run once they are mended.
func CheckEditable(files *specfile.Change, living specfile.Living, again string) error {
	faults := slices.Concat(files.Conflicts, files.Opaque, living.Conflicts, living.Opaque)
	if !files.Found && len(faults) == 0 {
		faults = files.Faults[:1]
	}
	return store.Refuse(specfile.BadFiles(faults, again)...)
}
