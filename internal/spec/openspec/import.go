package openspec

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"dotclaude/internal/flow"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
)

// Options say what to import.
type Options struct {
	// Dir is OpenSpec's folder.
	Dir string
	// Verify is the standing check that each draft gets.
	Verify string
	DryRun bool
}

// Locate returns OpenSpec's folder, given that or the project that holds it.
func Locate(dir string) (string, error) {
	for _, candidate := range []string{filepath.Join(dir, "openspec"), dir} {
		if textfile.Exists(filepath.Join(candidate, "specs")) || textfile.Exists(filepath.Join(candidate, "changes")) {
			return candidate, nil
		}
	}
	return "", fmt.Errorf("%s has no specs/ and no changes/; name OpenSpec's folder, as in: dotclaude import openspec path/to/openspec", dir)
}

// Import writes the source's specs as living specs, its open changes as drafts and its archive as history, and
// has the store take them in. It only reads the source. What an earlier run brought is left as it is.
func Import(ctx context.Context, f *flow.Flow, options Options) (Report, error) {
	p := &plan{
		Report: Report{DryRun: options.DryRun, Skipped: []textfile.Fault{}, Notes: []textfile.Fault{}},
		source: source{options.Dir}, root: f.Project.Main, verify: options.Verify,
		living: map[string][]specfile.Requirement{}, earlier: map[string]string{}, ids: map[string]bool{},
	}
	prepare := func() error {
		known, knownErr := f.Store.Changes(ctx)
		highest, err := f.HighestRequirement(ctx)
		p.next = highest + 1
		p.survey(known)
		return cmp.Or(knownErr, err, p.gather())
	}
	if options.DryRun {
		err := prepare()
		return p.Report, err
	}
	err := f.AddFiles(ctx, func() error {
		if err := prepare(); err != nil {
			return err
		}
		return p.write()
	})
	return p.Report, err
}
