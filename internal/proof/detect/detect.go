// Package detect finds out how a project installs and tests itself, tries that in the scratch checkout, and adds it to
// config.yaml. Each ecosystem has a file. docs/test-runners.md lists what is written.
package detect

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// Command is how users start a detection.
const Command = "dotclaude init --detect"

// Status is how a detection ended.
type Status string

// The statuses. With the last two, nothing is written.
const (
	Works   Status = "works"   // the settings ran at HEAD
	Untried Status = "untried" // HEAD has nothing yet to try them on
	Failed  Status = "failed"  // they did not run, or do not fit into the file
	Unknown Status = "unknown" // no runner was found, and the file names none
)

// Result is what a detection found and did.
type Result struct {
	Status Status  `json:"status"`
	Suites []Suite `json:"suites"`
	// Added has the keys that were written, and Kept those that the file had already. A `proof` that was given
	// its `tests` is in both.
	Added []string `json:"added"`
	Kept  []string `json:"kept"`
	// Settings has the lines that were added, or else those to add.
	Settings string `json:"settings"`
	// Tests is nil unless the trial gave a report.
	Tests *Count `json:"tests"`
	// Problem says why the status is not Works, and Fix what to do. Output is the end of what a failed trial printed.
	Problem string   `json:"problem,omitempty"`
	Fix     string   `json:"fix,omitempty"`
	Output  string   `json:"output,omitempty"`
	Notes   []string `json:"notes"`
}

// OK reports whether the file has settings that are not known to fail.
func (r Result) OK() bool { return r.Status == Works || r.Status == Untried }

const reportFormats = "JUnit XML in $DOTCLAUDE_REPORTS, or `go test -json`, TAP or Jest's JSON on stdout"

// Run adds to the main checkout's config.yaml the keys that it lacks, unless they fail their trial.
// It needs no store.
func Run(ctx context.Context, w *workspace.Workspace) (Result, error) {
	home := git.In(w.Project.Main)
	config, faults, err := project.ReadConfig(home.Dir)
	if err != nil {
		return Result{}, err
	}
	lacksTests := slices.ContainsFunc(faults, project.IsMissingTests)
	faults = slices.DeleteFunc(faults, project.IsMissingTests)
	if len(faults) > 0 {
		return Result{}, store.Refuse(specfile.BadFiles(faults, Command)...)
	}
	tree, err := readTree(ctx, home)
	if err != nil {
		return Result{}, err
	}
	suites, notes := findSuites(tree)
	// No list is nil, so that each is [] in JSON.
	result := Result{
		Suites: append([]Suite{}, suites...), Notes: append([]string{}, notes...), Added: []string{}, Kept: []string{},
	}
	for _, key := range []string{"prepare", "cache", "shared", "proof"} {
		if hasKey(config, key) {
			result.Kept = append(result.Kept, key)
		}
	}
	if len(suites) == 0 && (!config.Proof.Set || lacksTests) {
		result.Status = Unknown
		result.Problem = "cannot tell how this project runs its tests"
		result.Fix = fmt.Sprintf("add these lines to %s, and run `%s` to try them. The tests should report as %s",
			project.ConfigFile, Command, reportFormats)
		result.Settings = "proof:\n  tests: <the command that runs all tests>\n"
		if !hasKey(config, "prepare") {
			result.Settings = "prepare: <the command that installs the dependencies, if any>\n" + result.Settings
		}
		return result, nil
	}

	detected := combine(suites)
	missing := result.choose(config, detected)
	extended, fits := extend(config, missing)
	if lacksTests {
		entries := result.chooseProof(config.Proof, detected.Proof)
		completed, inserted := completeProof(config, entries)
		extended, fits = extend(completed, missing)
		fits = fits && inserted
		missing = append(missing, settingsOf(project.Config{Proof: entries})...)
	}
	result.Settings = textOf(missing)
	if len(missing) > 0 && !fits {
		result.Status = Failed
		result.Problem = "these settings cannot be appended to " + project.ConfigFile + " as they are"
		result.Fix = fmt.Sprintf("work them into the file, and run `%s` to try them", Command)
		return result, nil
	}
	if err := (trial{w: w, home: home, config: extended, result: &result}).run(ctx); err != nil {
		return Result{}, err
	}
	if !result.OK() || len(missing) == 0 {
		return result, nil
	}
	result.Added = keysOf(missing)
	return result, write(home.Dir, config.Text, extended.Text)
}

// choose returns the detected settings that the file lacks, and notes where the file's own ones fall short.
func (r *Result) choose(config, detected project.Config) []setting {
	if hasKey(config, "prepare") && config.Prepare != detected.Prepare {
		if !hasKey(config, "cache") && len(detected.Cache.Paths) > 0 {
			r.Notes = append(r.Notes, "left out `cache`, since only you know what your `prepare` reads and makes")
		}
		detected.Cache = project.Cache{}
	}
	unshared := slices.DeleteFunc(detected.Shared.Paths(), config.Shared.Has)
	if hasKey(config, "shared") && len(unshared) > 0 {
		r.Notes = append(r.Notes, "your `shared` lacks "+phrase.List(unshared))
	}
	return lists.Filter(settingsOf(detected), func(s setting) bool { return !hasKey(config, s.key) })
}

// chooseProof returns the detected entries that the file's `proof` lacks.
func (r *Result) chooseProof(own, detected project.Proof) project.Proof {
	if len(own.Reports) == 0 {
		return detected
	}
	unlisted := lists.Filter(detected.Reports, func(path string) bool { return !slices.Contains(own.Reports, path) })
	if len(unlisted) > 0 {
		r.Notes = append(r.Notes, "your `proof.reports` lacks "+phrase.List(unlisted))
	}
	detected.Reports = nil
	return detected
}
