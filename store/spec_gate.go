package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/spec/depgraph"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonline"
	"dotclaude/store/db"
)

// fault is a row of a gate query about a file. In Edit, {free} stands for the next free requirement id,
// and {clash} for the cure of a number that another change or a living spec has.
type fault = db.SpecifyRefusalsRow

// propose writes the revision's rows and asks the gates of specify and plan about them.
func (t *tx) propose(
	ctx context.Context, change Change, revision Revision, shared sharedPaths,
) ([]edit, []Refusal, error) {
	if err := checkType(revision.Spec.Type); err != nil {
		return nil, nil, err
	}
	oldType, err := typeOf(ctx, t.Queries, t.schema, change.Key)
	if err != nil {
		return nil, nil, err
	}
	faults, err := t.proposeSpec(ctx, change, revision, oldType)
	if err != nil {
		return nil, nil, err
	}
	var edits []edit
	if revision.Plans(change) {
		edits, err = t.proposeBriefs(ctx, change, revision, oldType != revision.Spec.Type.OrDefault())
		if err != nil {
			return nil, nil, err
		}
		more, err := t.planFaults(ctx, change, revision, shared)
		if err != nil {
			return nil, nil, err
		}
		faults = append(faults, more...)
	}
	change.Size = revision.Spec.Size
	reasons, err := t.refusalsFor(ctx, change, faults, revision.Living)
	return edits, slices.Concat(revision.Found, reasons), err
}

func (t *tx) proposeSpec(ctx context.Context, change Change, revision Revision, oldType ChangeType) ([]fault, error) {
	if err := t.setSpec(ctx, change.Key, revision.Spec); err != nil {
		return nil, err
	}
	faults, err := t.SpecifyRefusals(ctx, db.SpecifyRefusalsParams{
		Change: change.Key, NeedsRequirement: revision.Spec.Type.NeedsRequirement(),
		Reverted: encodeList(t.options.Reverted()),
	})
	if err != nil {
		return nil, err
	}
	retyping, err := t.retypeFaults(ctx, change, revision, oldType)
	if err != nil {
		return nil, err
	}
	faults = append(faults, retyping...)
	for i, fault := range faults {
		if fault.File == "" {
			faults[i].File = revision.Place.File
			faults[i].Line = cmp.Or(fault.Line, int64(revision.Place.Verify))
		}
	}
	if err := t.setLiving(ctx, change, revision.Living); err != nil {
		return nil, err
	}
	clashes, err := t.livingClashes(ctx, change, false)
	if err != nil {
		return nil, err
	}
	for _, clash := range clashes {
		// An archived change and the spec that it wrote are one clash.
		same := func(f fault) bool { return f.Code == clash.Code && f.File == clash.File && f.Line == clash.Line }
		if !slices.ContainsFunc(faults, same) {
			faults = append(faults, clash)
		}
	}
	return faults, nil
}

// retypeFaults keeps work that was merged under a lenient type from being archived under a stricter one.
func (t *tx) retypeFaults(ctx context.Context, change Change, revision Revision, old ChangeType) ([]fault, error) {
	next := revision.Spec.Type.OrDefault()
	if next.rigor() <= old.rigor() {
		return nil, nil
	}
	rows, err := t.RetypeRefusals(ctx, db.RetypeRefusalsParams{
		Change: change.Key, Line: int64(max(revision.Place.Type, 1)), OldType: string(old), NewType: string(next),
	})
	return lists.Map(rows, func(row db.RetypeRefusalsRow) fault { return fault(row) }), err
}

// proposeBriefs writes the briefs of new and open packages. A finished package keeps the one it had.
func (t *tx) proposeBriefs(ctx context.Context, change Change, revision Revision, retyped bool) ([]edit, error) {
	packages, err := packagesOf(ctx, t.Queries, change)
	if err != nil {
		return nil, err
	}
	stored := map[string]Package{}
	for _, pkg := range packages {
		stored[strings.ToLower(pkg.ID)] = pkg
	}
	digests := map[string]string{}
	for _, requirement := range revision.Spec.Requirements {
		digests[requirement.ID()] = requirement.Digest
	}
	var edits []edit
	for _, proposal := range revision.Briefs {
		if err := checkID("package", proposal.ID); err != nil {
			return nil, err
		}
		pkg, exists := stored[strings.ToLower(proposal.ID)]
		if !exists {
			pkg = Package{Change: change, ID: proposal.ID}
		} else if !pkg.Open() {
			continue
		}
		brief := proposal.Brief.Covering(digests)
		if err := t.setBrief(ctx, change.Key, pkg.ID, brief, jsonline.String(proposal.Place), exists); err != nil {
			return nil, err
		}
		if !exists || !sameJSON(brief, pkg.Brief) {
			edits = append(edits, edit{pkg: pkg, brief: brief, retyped: retyped})
		}
	}
	// A new type concerns every open package, also one whose brief is as it was.
	for _, pkg := range packages {
		isOfPackage := func(e edit) bool { return e.pkg.ID == pkg.ID }
		if retyped && pkg.Open() && !slices.ContainsFunc(edits, isOfPackage) {
			edits = append(edits, edit{pkg: pkg, brief: pkg.Brief, retyped: true})
		}
	}
	return edits, nil
}

func (t *tx) planFaults(ctx context.Context, change Change, revision Revision, shared sharedPaths) ([]fault, error) {
	rows, err := t.PlanRefusals(ctx, change.Key)
	if err != nil {
		return nil, err
	}
	packages, err := t.PackagesOfChange(ctx, change.Key)
	if err != nil {
		return nil, err
	}
	faults := lists.Map(rows, func(row db.PlanRefusalsRow) fault { return fault(row) })
	if spec := revision.Spec; !spec.Type.NeedsRequirement() && len(spec.Requirements) == 0 {
		params := db.EmptyPlanRefusalsParams{Change: change.Key, File: revision.Place.File}
		empty, err := t.EmptyPlanRefusals(ctx, params)
		if err != nil {
			return nil, err
		}
		faults = append(faults, lists.Map(empty, func(row db.EmptyPlanRefusalsRow) fault { return fault(row) })...)
	}
	return append(faults, graphFaults(packages, shared)...), nil
}

// graphFaults finds the cycles and the overlaps. It blames an overlap on the package that was stored later.
func graphFaults(rows []db.Package, shared sharedPaths) []fault {
	slices.SortFunc(rows, func(a, b db.Package) int { return cmp.Compare(a.Key, b.Key) })
	places := map[string]Place{}
	var nodes []depgraph.Package
	for _, row := range rows {
		pkg := packageFrom(Change{}, row)
		places[pkg.ID] = decode[Place](row.Place)
		node := depgraph.Package{ID: pkg.ID, Wave: pkg.Wave, Deps: pkg.Deps, Owns: pkg.Owns, Open: pkg.Open()}
		nodes = append(nodes, node)
	}
	graph := depgraph.New(nodes)
	var faults []fault
	for _, cycle := range graph.Cycles() {
		place := places[cycle.Members[0]]
		faults = append(faults, fault{
			Code: string(CodeDepCycle), File: place.File, Line: int64(place.Deps),
			Message: fmt.Sprintf("%s depends on %s, which leads back to it in a cycle", cycle.Members[0], cycle.Via),
			Edit:    "take one package of the cycle out of `deps`",
		})
	}
	for _, overlap := range graph.Overlaps(shared.has) {
		place := places[overlap.Second]
		faults = append(faults, fault{
			Code: string(CodeOwnsOverlap), File: place.File, Line: int64(place.Owns),
			Message: fmt.Sprintf("%s and %s both own %s in one wave", overlap.First, overlap.Second, overlap.Path),
			Edit:    "narrow `owns`, or make one depend on the other",
		})
	}
	return faults
}

func (t *tx) refusalsFor(ctx context.Context, change Change, faults []fault, living Living) ([]Refusal, error) {
	if len(faults) == 0 {
		return nil, nil
	}
	highest, err := t.RequirementHighest(ctx)
	if err != nil {
		return nil, err
	}
	free := Requirement{Number: max(highest, living.Highest) + 1}.ID()
	return lists.Map(faults, func(f fault) Refusal {
		fix := strings.ReplaceAll(f.Edit, "{free}", free) + ", then run: " + change.Revise()
		if f.Edit == "{clash}" {
			fix = fmt.Sprintf("%srenumber %s (which gives it %s; to change a living requirement, use `amend`)",
				cli, change.ID, free)
		}
		return RefusalAt(f.Code, f.File, int(f.Line), f.Message, fix)
	}), nil
}
