package detect

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/checkout"
	"dotclaude/internal/project"
	"dotclaude/internal/proof"
	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/sandbox"
	"dotclaude/internal/text/phrase"
)

// Count sums up the report of a trial.
type Count struct {
	Total   int `json:"total"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
	// Unbuilt names the packages and files that did not build or load.
	Unbuilt []string `json:"unbuilt"`
}

// trial runs settings at HEAD, and puts into the result how that went.
type trial struct {
	w      *workspace.Workspace
	home   git.Git
	config project.Config
	result *Result
}

func (t trial) run(ctx context.Context) error {
	head, err := t.home.Head(ctx)
	if err != nil {
		return err
	}
	if head.Commit == "" {
		t.postpone("there is no commit yet", "commit the project")
		return nil
	}
	// Of a command that the user wrote, it is not known what it runs.
	suites := t.result.Suites
	if !t.config.Proof.Equal(t.proofOf(suites)) {
		suites = nil
	}
	uncommitted, err := t.uncommitted(ctx)
	if err != nil {
		return err
	}
	if len(uncommitted) > 0 {
		t.postpone("HEAD lacks your changes to "+phrase.List(uncommitted), "commit those")
		return nil
	}
	// Among the others' tests, a runner that gave none would go unnoticed.
	if len(suites) > 1 {
		for _, suite := range suites {
			if err := t.try(ctx, head.Commit, []Suite{suite}); err != nil || t.result.Status == Failed {
				return err
			}
		}
	}
	return t.try(ctx, head.Commit, suites)
}

// proofOf returns the setting that runs the suites, with the user's patterns of test files.
func (t trial) proofOf(suites []Suite) project.Proof {
	setting := proofOf(suites)
	setting.Files = t.config.Proof.Files
	return setting
}

// uncommitted returns the manifests that HEAD lacks or has in another version, and the tests if it has none.
func (t trial) uncommitted(ctx context.Context) ([]string, error) {
	status, err := t.home.Status(ctx)
	if err != nil {
		return nil, err
	}
	committed, err := t.home.Paths(ctx, "ls-tree", "-r", "-z", "--name-only", "HEAD")
	if err != nil {
		return nil, err
	}
	isTest := proof.TestFiles(t.config.Proof.Files)
	lacksTests := !slices.ContainsFunc(committed, isTest)
	return lists.Filter(slices.Concat(status.Edited, status.Untracked), func(file string) bool {
		isManifestOf := func(s Suite) bool { return slices.Contains(s.setup.manifests, file) }
		return slices.ContainsFunc(t.result.Suites, isManifestOf) ||
			lacksTests && isTest(file) && !isBelow(file, installed)
	}), nil
}

// try runs the suites, or without any, the command of the config.
func (t trial) try(ctx context.Context, commit string, suites []Suite) error {
	config := t.config
	if len(suites) > 0 {
		config.Proof = t.proofOf(suites)
	}
	tester := checkout.NewTester(t.w, t.home, config)
	defer tester.Close()
	ran, err := tester.Run(ctx, proof.Side{Name: "at HEAD", Commit: commit, Trial: true})
	if err != nil {
		return err
	}
	t.judge(ran, suites)
	return nil
}

// notFound is how a shell exits when a program is missing.
const notFound = 127

func (t trial) judge(ran proof.Result, suites []Suite) {
	what := "`proof.tests`"
	if len(suites) == 1 {
		what = suites[0].String()
	}
	hasTests := len(suites) == 0 || slices.ContainsFunc(suites, func(s Suite) bool { return s.hasTests })
	t.result.Status = Works
	t.result.Tests = count(ran)
	switch {
	case ran.Unprepared:
		t.fail(ran, t.result.Suites, "`prepare` failed at HEAD")
	case ran.Fault != "":
		t.fail(ran, suites, ran.Fault)
	case len(ran.Tests()) > 0:
	case t.config.Proof.Tests == "":
		t.result.Notes = append(t.result.Notes, "`proof` is off, so no test was run")
	case len(ran.Unbuilt()) > 0 && (hasTests || slices.Contains(ran.Unbuilt(), ".")):
		t.fail(ran, suites, what+" ran no test at HEAD; did not build or load: "+phrase.List(ran.Unbuilt()))
	case ran.Exit == notFound || ran.Exit != 0 && hasTests:
		t.fail(ran, suites, fmt.Sprintf("%s exited with %d at HEAD, and reported no test", what, ran.Exit))
	case ran.Report == nil && len(suites) == 0:
		t.result.Notes = append(t.result.Notes,
			"`proof.tests` passes but gives no report, so it binds no requirement; have it report as "+reportFormats)
	case ran.Report == nil:
		t.postpone(what+" has no tests to report yet", "commit a test")
		t.result.Output = lastLines(ran.Output)
	case hasTests:
		t.result.Notes = append(t.result.Notes, what+" found no test at HEAD; are the tests committed?")
	}
}

func count(ran proof.Result) *Count {
	if ran.Report == nil {
		return nil
	}
	tests := Count{Total: len(ran.Tests()), Unbuilt: append([]string{}, ran.Unbuilt()...)}
	for _, test := range ran.Tests() {
		if test.Outcome == testreport.Failed {
			tests.Failed++
		}
		if test.Outcome == testreport.Skipped {
			tests.Skipped++
		}
	}
	return &tests
}

func (t trial) postpone(problem, cure string) {
	t.result.Status = Untried
	t.result.Problem = problem
	t.result.Fix = fmt.Sprintf("%s, and run `%s` again", cure, Command)
}

func (t trial) fail(ran proof.Result, suites []Suite, problem string) {
	t.result.Status = Failed
	t.result.Problem = problem
	t.result.Output = lastLines(ran.Output)
	t.result.Fix = "mend the project or " + project.ConfigFile
	if t.result.Settings != "" {
		t.result.Fix = "mend the project, or adapt these lines and add them to " + project.ConfigFile
	}
	if limit, named := sandbox.Named(ran.Fault); named {
		t.result.Fix = limit.Cure
		if ran.Unprepared {
			t.result.Problem += "; " + limit.Message
		}
	}
	t.result.Fix += fmt.Sprintf("; then run `%s` again. It uses only what is committed", Command)
	needs := appendNew(nil, lists.Map(suites, func(s Suite) string { return s.needs })...)
	if len(needs) > 0 {
		t.result.Fix += ", and needs " + strings.Join(needs, "; ")
	}
}

func lastLines(output string) string {
	const kept = 20
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.Join(lines[max(0, len(lines)-kept):], "\n")
}
