package proof

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/sys/sandbox"
	"dotclaude/store"
)

// Judge is the judgement of a verify: whether the work broke a test, whether it shows its requirements, and what is
// in doubt.
func Judge(ctx context.Context, runner Runner, c Case) (Verdict, error) {
	return judgeAfresh(ctx, runner, c, (*judge).verify)
}

// JudgeMerge is the judgement of a merge, in which After is the merged result and Base is that without the work.
// verified is the proof that was approved. The result must break no test, and still pass those that the proof bound.
func JudgeMerge(ctx context.Context, runner Runner, c Case, verified store.Proof) (Verdict, error) {
	return judgeAfresh(ctx, runner, c, func(j *judge, ctx context.Context) error { return j.merge(ctx, verified) })
}

// judgeAfresh lets no refusal rest on a reused result. It runs those sides anew, and judges once more.
func judgeAfresh(
	ctx context.Context, runner Runner, c Case, decide func(*judge, context.Context) error,
) (Verdict, error) {
	runs := &runs{runner: runner, results: map[runKey]Result{}}
	for {
		j := &judge{Case: c, runs: runs, flaky: map[string]bool{}}
		j.verdict.Command = c.Command
		if err := decide(j, ctx); err != nil {
			return Verdict{}, err
		}
		if len(j.verdict.Refused) == 0 || !runs.forgetReused() {
			j.verdict.Flaky = sample(slices.Sorted(maps.Keys(j.flaky)))
			return j.verdict, nil
		}
	}
}

// runs has each side's result for the time of one judgement.
type runs struct {
	runner  Runner
	results map[runKey]Result
	fresh   bool
}

type runKey struct {
	commit string
	// narrowed is enough, since each commit is run with one list of files at most.
	narrowed, again bool
}

func (r *runs) get(ctx context.Context, side Side) (Result, error) {
	key := runKey{commit: side.Commit, narrowed: len(side.Files) > 0, again: side.Again}
	if result, known := r.results[key]; known {
		return result, nil
	}
	side.Fresh = r.fresh
	result, err := r.runner.Run(ctx, side)
	if err == nil {
		r.results[key] = result
	}
	return result, err
}

// again returns the run that confirms a side's first.
func (r *runs) again(ctx context.Context, side Side) (Result, error) {
	side.Again = true
	side.Name += " once more"
	return r.get(ctx, side)
}

// forgetReused has all further runs be fresh, and reports whether any so far was not.
func (r *runs) forgetReused() bool {
	known := len(r.results)
	maps.DeleteFunc(r.results, func(_ runKey, result Result) bool { return result.Reused })
	wasFresh := r.fresh
	r.fresh = true
	return !wasFresh && len(r.results) < known
}

// judge is one judgement in progress.
type judge struct {
	Case
	runs    *runs
	verdict Verdict

	after, base Result
	// second is the run that confirmed a failure of after, or after itself.
	second Result
	// secondBase is the same for the base.
	secondBase Result
	// unsure has the units in which the base may not have reached every test.
	unsure map[string]bool
	flaky  map[string]bool
	// guardsOf has the guards of each test, by its id.
	guardsOf map[string][]Guard
	// replaced has the tests of each requirement that others take the place of.
	replaced map[string][]string
	// unguarded has the requirements of which a test passes on neither side, also those that were delivered later.
	unguarded []string
}

func (j *judge) verify(ctx context.Context) error {
	if err := j.runAfter(ctx); err != nil || j.refused() {
		return err
	}
	if err := j.checkNothingBroke(ctx, j.namedTests()); err != nil || j.refused() {
		return err
	}
	if err := j.show(ctx); err != nil || j.refused() {
		return err
	}
	j.doubtLostTests()
	j.doubtFlakyGuards()
	if err := j.doubtBrokenSinceClaim(ctx); err != nil {
		return err
	}
	return j.doubtEarlierVersions(ctx)
}

func (j *judge) merge(ctx context.Context, verified store.Proof) error {
	if err := j.runAfter(ctx); err != nil || j.refused() {
		return err
	}
	var bound []string
	j.Trailers = map[string][]string{}
	for _, binding := range verified.Bindings {
		if binding.Test != "" {
			bound = append(bound, binding.Test)
		}
		if len(binding.Replaces) > 0 {
			j.Trailers.Add(binding.Requirement, binding.Test)
		}
	}
	if j.isGreen(bound) {
		return nil // the base cannot change that, so it need not run
	}
	if err := j.checkNothingBroke(ctx, bound); err != nil || j.refused() {
		return err
	}
	lost := slices.DeleteFunc(bound, j.passes)
	if len(lost) > 0 {
		j.refuse(store.CodeNotShown, "these tests showed the work at its verify, and no longer pass: "+list(lost),
			"merge the main checkout's branch into the work, mend that and commit")
		j.showOutput(lost)
	}
	return nil
}

// isGreen reports whether nothing failed after, and whether those tests and the guards' passed.
func (j *judge) isGreen(tests []string) bool {
	for _, guard := range j.Guards {
		tests = slices.Concat(tests, guard.Tests)
	}
	lacks := func(name string) bool {
		found := j.after.Find(name)
		return len(found) != 1 || found[0].Outcome != testreport.Passed
	}
	failed := func(test testreport.Test) bool { return test.Outcome == testreport.Failed }
	return j.after.Exit == 0 && len(j.after.Unbuilt()) == 0 &&
		!slices.ContainsFunc(j.after.Tests(), failed) && !slices.ContainsFunc(tests, lacks)
}

// runAfter runs the tests on the work, and refuses a run that tells nothing.
func (j *judge) runAfter(ctx context.Context) (err error) {
	j.after, err = j.runs.get(ctx, j.Sides.After)
	if err != nil {
		return err
	}
	j.second = j.after
	j.verdict.Exit = j.after.Exit
	fault := faultOf(j.after)
	if fault == "" {
		return nil
	}
	base, err := j.runs.get(ctx, j.Sides.Base)
	if err != nil {
		return err
	}
	j.verdict.Output = j.after.Output
	message := "the tests gave no result in the scratch checkout: " + fault
	if faultOf(base) == "" {
		j.refuse(store.CodeVerifyFailed, message, "they do without the work, so mend that and commit")
		return nil
	}
	j.refuseSetup(message)
	return nil
}

// faultOf says why a run tells nothing of the code, if it does not.
func faultOf(result Result) string {
	const notExecutable, notFound = 126, 127
	if result.Fault == "" && len(result.Tests()) == 0 && (result.Exit == notExecutable || result.Exit == notFound) {
		return fmt.Sprintf("the shell could not run the command (exit %d)", result.Exit)
	}
	return result.Fault
}

func (j *judge) refused() bool { return len(j.verdict.Refused) > 0 }

// maxRefusals bounds what an event records of a work that broke everything.
const maxRefusals = 20

// refuse adds a reason that lies in the work. fix is what to do before the move is run again.
func (j *judge) refuse(code store.Code, message, fix string) {
	j.verdict.Cause = store.CauseCode
	if len(j.verdict.Refused) < maxRefusals {
		j.verdict.Refused = append(j.verdict.Refused, code.Refusal(message, fix))
	}
}

func (j *judge) refuseSetup(message string) {
	fix := "mend `prepare` or `proof` in .dotclaude/config.yaml, so that the tests run in a fresh checkout"
	if limit, named := sandbox.Named(message); named {
		fix = limit.Cure
	}
	j.refuse(store.CodeVerifyFailed, message+"; it is the same without the work", fix)
	j.verdict.Cause = store.CauseSetup
}

func (j *judge) warn(format string, args ...any) {
	j.verdict.Warnings = append(j.verdict.Warnings, fmt.Sprintf(format, args...))
}

// showOutput keeps what the first few of some tests said as they failed, or else what the command did.
func (j *judge) showOutput(ids []string) {
	var output strings.Builder
	for _, id := range ids[:min(len(ids), 3)] {
		if j.after.Report != nil && j.after.Report.Output(id) != "" {
			fmt.Fprintf(&output, "--- %s\n%s\n", id, strings.TrimRight(j.after.Report.Output(id), "\n"))
		}
	}
	j.verdict.Output = output.String()
	if j.verdict.Output == "" && j.after.Exit != 0 {
		j.verdict.Output = j.after.Output
	}
}

// passes reports whether a test passed with the work, if only in the second run.
func (j *judge) passes(id string) bool {
	return j.after.Outcome(id) == testreport.Passed || j.second.Outcome(id) == testreport.Passed
}

// isNew reports whether the work added a test. Where the base did not run cleanly it may have tests that it did not
// report, so the work's own lines must then have the name.
func (j *judge) isNew(test testreport.Test) bool {
	if j.base.Outcome(test.ID) != testreport.NotRun {
		return false
	}
	failsUnexplained := j.base.Exit != 0 && len(j.unsure) == 0
	if j.base.Report != nil && !failsUnexplained && !j.unsure[test.Unit] && !j.base.DidNotBuild(test) {
		return true
	}
	return mentions(j.Sides.AddedToTests, test) || mentions(j.Sides.AddedToCode, test)
}

// mentions reports whether a text has a test's name, less the parameters that a runner adds in brackets.
func mentions(text string, test testreport.Test) bool {
	name := test.Name
	if at := strings.IndexAny(name, "[("); at > 0 {
		name = strings.TrimSpace(name[:at])
	}
	return name != "" && strings.Contains(text, name)
}
