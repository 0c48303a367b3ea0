package drift

import (
	"context"
	"maps"
	"path"
	"slices"

	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Edited returns the files whose text is not what the gate passed, be it only in prose, which stops no move.
// It looks at the change's own files, and at the briefs of the packages that are open.
func (f Files) Edited(ctx context.Context, s *store.Store, packages []store.Package) ([]string, error) {
	passed, err := s.Spec(ctx, f.change)
	if err != nil || !f.Found {
		return nil, err
	}
	var edited []string
	// History from the files need not have digests.
	if len(passed.Digests) > 0 {
		both := maps.Clone(passed.Digests)
		maps.Copy(both, f.Spec.Digests)
		for _, name := range slices.Sorted(maps.Keys(both)) {
			if passed.Digests[name] != f.Spec.Digests[name] {
				edited = append(edited, path.Join(path.Dir(f.Place.File), name))
			}
		}
	}
	for _, pkg := range lists.Filter(packages, store.Package.Open) {
		if brief, _ := f.ReadBrief(pkg.ID); pkg.Digest != "" && brief.Brief.Digest != pkg.Digest {
			edited = append(edited, f.BriefFile(pkg.ID))
		}
	}
	return edited, nil
}
