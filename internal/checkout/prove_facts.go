package checkout

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"dotclaude/internal/project"
	"dotclaude/internal/proof"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// This file reads what the store and the files of bindings say of a work.

// CheckProofFiles refuses the files of bindings that cannot be read. A requirement would go unguarded.
func (k Work) CheckProofFiles(config project.Config) []store.Refusal {
	if k.ProofSettings(config).Tests == "" {
		return nil
	}
	_, listed := bindings.Read(k.Home.Dir, bindings.ChangeFile(k.Package.Change))
	_, standing := bindings.ReadLiving(k.Home.Dir)
	return specfile.Refusals(store.CodeBadFile, slices.Concat(listed, standing), mendFile)
}

// facts reads all but the commit messages. commit has the work.
func (k Work) facts(ctx context.Context, commit string, inPlace bool) (facts proof.Facts, err error) {
	change := k.Package.Change
	facts = proof.Facts{Package: k.Package}
	facts.Spec, err = k.passedSpec(ctx)
	if err != nil {
		return facts, err
	}
	facts.Packages, err = k.w.Store.Packages(ctx, change)
	if err != nil {
		return facts, err
	}
	facts.Events, err = k.w.Store.Events(ctx, change)
	if err != nil {
		return facts, err
	}
	facts.Pending, err = k.w.Store.Pending(ctx)
	if err != nil {
		return facts, err
	}
	facts.Living, err = k.livingProofs(ctx, inPlace)
	if err != nil {
		return facts, err
	}
	specs := sync.OnceValue(func() specfile.Living { return specfile.ReadLiving(k.Home.Dir) })
	facts.LivingDigest = func(id string) (string, bool) {
		r, found := lists.Find(specs().Requirements, func(r store.Requirement) bool { return r.ID() == id })
		return r.Digest, found
	}
	facts.Listed, err = k.listed(ctx, commit)
	return facts, err
}

// passedSpec returns the change's spec as it passed the gate, with the texts that its files have for it. An amendment
// that no gate has seen exempts nothing.
func (k Work) passedSpec(ctx context.Context) (store.Spec, error) {
	spec, err := k.w.Store.Spec(ctx, k.Package.Change)
	texts := k.w.Files(k.Package.Change).Texts
	for i, requirement := range spec.Requirements {
		spec.Requirements[i].Text = texts[requirement.Digest]
	}
	return spec, err
}

// livingProofs reads the proofs in the work's home, and adds those that have left its files or its history since the
// claim. Else work in the main checkout could take a binding out along with its test.
func (k Work) livingProofs(ctx context.Context, inPlace bool) (bindings.Set, error) {
	proofs, _ := bindings.ReadLiving(k.Home.Dir) // CheckProofFiles has refused its faults
	since := []string{"HEAD"}
	if start, _ := k.Home.Recorded(ctx, k.Start); start != "" && inPlace {
		since = append(since, start)
	}
	for _, commit := range since {
		edits, err := k.Home.EditsIn(ctx, commit, project.ProofsDir)
		if err != nil {
			return nil, err
		}
		for _, edit := range edits {
			earlier, _, err := k.readBindings(ctx, edit.Path, edit.Before)
			if err != nil {
				return nil, err
			}
			if err := k.dropReverted(ctx, earlier, commit); err != nil {
				return nil, err
			}
			proofs.Merge(earlier)
		}
	}
	return proofs, nil
}

// dropReverted takes out of a commit's proofs what was added by the changes that were reverted after it.
func (k Work) dropReverted(ctx context.Context, proofs bindings.Set, commit string) error {
	for origin, revert := range k.w.Project.Reverts() {
		revert, err := k.Home.Recorded(ctx, revert)
		if err != nil {
			return err
		}
		if revert == "" {
			continue
		}
		isEarlier, err := k.Home.IsAncestor(ctx, revert, commit)
		if err != nil {
			return err
		}
		change, err := k.w.Store.ChangeByOrigin(ctx, origin)
		if isEarlier || errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		events, err := k.w.Store.Events(ctx, change)
		if err != nil {
			return err
		}
		for _, binding := range living.AddedBindings(events) {
			proofs.Remove(binding.Requirement, binding.Test)
		}
	}
	return nil
}

// laterTests returns the tests that were bound by packages which the work's home has merged, and the commit lacks.
func (k Work) laterTests(ctx context.Context, commit string) ([]string, error) {
	lacking, err := k.Home.Lines(ctx, "rev-list", commit+"..HEAD", "--")
	if err != nil || len(lacking) == 0 {
		return nil, err
	}
	refs, err := k.w.Store.DeliveredAt(ctx, lacking, k.w.Project.Now())
	if err != nil {
		return nil, err
	}
	var tests []string
	for _, ref := range refs {
		changeID, packageID, _ := strings.Cut(ref, "/")
		change, err := k.w.Change(ctx, changeID)
		if err != nil {
			return nil, err
		}
		events, err := k.w.Store.Events(ctx, change)
		if err != nil {
			return nil, err
		}
		shown, _ := lists.Find(store.Proofs(events), func(p store.PackageProof) bool { return p.Package == packageID })
		for _, binding := range shown.Bindings {
			tests = append(tests, binding.Test)
		}
	}
	return tests, nil
}

// listed reads the change's proofs.yaml in its home, and the version that a branch has committed.
func (k Work) listed(ctx context.Context, commit string) (bindings.Set, error) {
	file := bindings.ChangeFile(k.Package.Change)
	listed, _ := bindings.Read(k.Home.Dir, file) // CheckProofFiles has refused its faults
	edits, err := k.Home.Edits(ctx, "HEAD..."+commit)
	edit, found := lists.Find(edits, func(edit git.Edit) bool { return edit.Path == file })
	if err != nil || !found {
		return listed, err
	}
	committed, faults, err := k.readBindings(ctx, file, edit.After)
	if err != nil {
		return nil, err
	}
	listed.Merge(committed)
	const fix = "mend the file on the work's branch, commit, and run the command again"
	return listed, store.Refuse(specfile.Refusals(store.CodeBadFile, faults, fix)...)
}

func (k Work) readBindings(ctx context.Context, file, entry string) (bindings.Set, []textfile.Fault, error) {
	text, err := k.textOf(ctx, file, entry)
	if fault := textfile.AsFault(err); fault != nil {
		return nil, []textfile.Fault{{File: file, Line: fault.Line, Cause: fault.Cause}}, nil //nolint:nilerr // a fault
	}
	set, faults := bindings.Parse(file, text)
	return set, faults, err
}

// textOf reads a committed file as one on the disk is read.
func (k Work) textOf(ctx context.Context, file, entry string) (string, error) {
	content, err := k.Home.Blob(ctx, entry)
	if err != nil {
		return "", err
	}
	return textfile.Decode(file, []byte(content))
}
