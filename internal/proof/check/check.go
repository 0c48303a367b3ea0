// Package check says whether each living requirement still holds, by the tests that the living proofs bind to it, and
// finds the commit since which one does not. It needs no store. docs/check.md has the rules.
package check

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/proof"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
)

// Request says what to check.
type Request struct {
	// Root is the checkout whose files are read, and whose HEAD is tested.
	Root string
	// Names are requirements' ids and capabilities. None means all.
	Names []string
	// Bisect also looks for the first bad commit of each requirement that is broken or missing.
	Bisect bool
}

// Status is what the tests say of a requirement. It is stable across releases.
type Status string

// The statuses.
const (
	// Holds: all of its tests pass.
	Holds Status = "holds"
	// Broken: one of its tests fails, or no longer builds.
	Broken Status = "broken"
	// Missing: none does, but one is gone or skipped, or its name does not tell which test is meant.
	Missing Status = "missing"
	// Untested: it has no test.
	Untested Status = "untested"
)

// Result is the answer for each requirement, in the order of the living specs.
type Result struct {
	Requirements []Requirement `json:"requirements"`

	// Commit is the one that was tested. Reused says that an earlier run of the same code gave the answer.
	Commit   string   `json:"-"`
	Reused   bool     `json:"-"`
	Warnings []string `json:"-"`
}

// Failed reports whether any requirement is broken or missing.
func (r Result) Failed() bool { return slices.ContainsFunc(r.Requirements, Requirement.Failed) }

// Requirement is the answer for one living requirement.
type Requirement struct {
	ID     string `json:"id"`
	Status Status `json:"status"`
	// Tests has the id of each test, or the name as it was typed if the run had no one test of that name.
	Tests []string `json:"tests"`

	Name       string `json:"name"`
	Capability string `json:"capability"`
	File       string `json:"file"`
	Line       int    `json:"line"`
	// Exempt is the reason that its text gives for having no test.
	Exempt   string    `json:"exempt,omitempty"`
	Problems []Problem `json:"problems,omitempty"`
	// Flaky has the tests that passed in only one run of two.
	Flaky []string `json:"flaky,omitempty"`
	Origin

	// basis is as in [Answer].
	basis string
}

// Failed reports whether it is broken or missing.
func (r Requirement) Failed() bool { return r.Status == Broken || r.Status == Missing }

// Run runs the tests at HEAD, and judges the living requirements by them.
func Run(ctx context.Context, runner proof.Runner, request Request) (Result, error) {
	requirements, warnings, err := readRequirements(request.Root, request.Names)
	if err != nil {
		return Result{}, err
	}
	result := Result{Requirements: requirements, Warnings: warnings}
	var names []string
	for _, r := range requirements {
		names = append(names, r.Tests...)
	}
	if len(names) == 0 {
		return result, nil
	}
	repository := git.In(request.Root)
	if err := result.readHead(ctx, repository); err != nil {
		return result, err
	}
	search := newSearch(runner, repository, result.Commit)
	if request.Bisect {
		// HEAD may move while the tests run.
		search.graph, err = repository.Graph(ctx)
		if err != nil {
			return result, err
		}
	}
	runs, err := runAtHead(ctx, runner, result.Commit, names)
	if err != nil {
		return result, err
	}
	result.Reused = runs[0].Reused
	for i := range requirements {
		requirements[i].judge(runs)
	}
	if request.Bisect {
		err = search.explain(ctx, requirements)
	}
	return result, err
}

func (r *Result) readHead(ctx context.Context, repository git.Git) error {
	head, err := repository.Head(ctx)
	if err != nil {
		return err
	}
	if head.Commit == "" {
		return errors.New("the tests run at HEAD, and this checkout has no commit yet")
	}
	r.Commit = head.Commit
	status, err := repository.Status(ctx)
	if err != nil {
		return err
	}
	if paths := lists.Filter(slices.Concat(status.Edited, status.Untracked), project.IsCode); len(paths) > 0 {
		r.Warnings = append(r.Warnings, "the tests run at HEAD, without what is not committed: "+phrase.List(paths))
	}
	return nil
}

// RunError is a run of the tests that tells nothing of any requirement.
type RunError struct {
	Cause string
	// Output is the end of what the command printed.
	Output string
}

func (e *RunError) Error() string { return "no requirement was checked: " + e.Cause }

// runAtHead returns one run in which all the named tests pass, or else two runs that were both made now.
func runAtHead(ctx context.Context, runner proof.Runner, commit string, names []string) ([]proof.Result, error) {
	allPass := func(run proof.Result) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return observe(run, name).State != passed })
	}
	side := proof.Side{Name: "at HEAD", Commit: commit}
	first, err := runner.Run(ctx, side)
	if err == nil && first.Reused && !allPass(first) {
		side.Fresh = true
		first, err = runner.Run(ctx, side)
	}
	if err != nil {
		return nil, err
	}
	if err := faultOf(first); err != nil || allPass(first) {
		return []proof.Result{first}, err
	}
	second, err := runner.Run(ctx, proof.Side{Name: "at HEAD again", Commit: commit, Again: true, Fresh: true})
	if err != nil {
		return nil, err
	}
	return []proof.Result{first, second}, faultOf(second)
}

func faultOf(run proof.Result) error {
	switch {
	case run.Fault != "":
		return &RunError{Cause: run.Fault, Output: run.Output}
	case run.Report != nil:
		return nil
	case run.Exit != 0:
		const cause = "`proof.tests` exited with %d and gave no test report; the code may not build"
		return &RunError{Cause: fmt.Sprintf(cause, run.Exit), Output: run.Output}
	}
	const cause = "`proof.tests` gave no test report; have it write JUnit XML into $DOTCLAUDE_REPORTS, " +
		"or print `go test -json`, TAP or Jest's JSON"
	return &RunError{Cause: cause, Output: run.Output}
}

// ReadConfig returns the config.yaml of a checkout, if that says how to run the tests.
func ReadConfig(root string) (project.Config, error) {
	config, faults, err := project.ReadConfig(root)
	if err != nil {
		return config, err
	}
	if err := refuseFaults(faults); err != nil {
		return config, err
	}
	if config.Proof.Tests == "" {
		return config, fmt.Errorf("%s has no `proof.tests`, so there are no tests to run; "+
			"set it, or run: dotclaude init --detect", project.ConfigFile)
	}
	return config, nil
}
