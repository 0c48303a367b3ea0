package checkout

import (
	"context"
	"fmt"
	"strings"
	"time"

	"dotclaude/internal/checkout/scratch"
	"dotclaude/internal/project"
	"dotclaude/internal/proof"
	"dotclaude/internal/proof/results"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lock"
	"dotclaude/internal/sys/sandbox"
	"dotclaude/internal/sys/shell"
)

// Tester runs `proof.tests` in the scratch checkout. It is a [proof.Runner].
type Tester struct {
	w      *workspace.Workspace
	home   git.Git
	config project.Config
	cache  results.Cache
	// held is the merge lock, once this tester has had to take it.
	held *lock.Lock
	// ready is a commit on which the scratch checkout stands prepared, and on which no test has run yet.
	ready string
	// spent adds up how long its commands ran.
	spent time.Duration
	// env is added to the environment of the tests.
	env []string
}

// NewTester returns a tester for the commits of home's repository. It uses the project and the options of w, and not
// its store. Unless home carries the merge lock, the first run takes that, and Close releases it.
func NewTester(w *workspace.Workspace, home git.Git, config project.Config) *Tester {
	return &Tester{w: w, home: home, config: config, cache: results.Cache{Dir: w.Project.Private("test-results")}}
}

// Close lets merges and other testers use the scratch checkout.
func (t *Tester) Close() {
	if t.held != nil {
		t.held.Release()
	}
}

// Run returns the result of the tests on one side. A failure of theirs, or of `prepare`, is no error.
func (t *Tester) Run(ctx context.Context, side proof.Side) (proof.Result, error) {
	key, err := t.key(ctx, side)
	if err != nil {
		return proof.Result{}, err
	}
	if !side.Fresh && !side.Trial {
		if result, found := t.cache.Get(key); found {
			t.w.Log.Debug().Str("side", side.Name).Msg("reused the result of the tests")
			return result, nil
		}
	}
	checkout, err := t.open(ctx)
	if err != nil {
		return proof.Result{}, err
	}
	defer t.showProgress(side)()
	result, err := t.prepareAndRun(ctx, checkout, side)
	if err != nil || side.Trial {
		return result, err
	}
	if _, met := sandbox.Met(t.w.Project.Getenv, result.Output); met && result.Exit != 0 {
		return result, nil // the same tests may pass once the user has lifted the limit
	}
	if err := t.cache.Put(key, result); err != nil {
		t.w.Log.Debug().Err(err).Msg("the result of the tests will not be reused")
	}
	return result, nil
}

// key names a side's result by all that decides it. The workflow's own files do not.
func (t *Tester) key(ctx context.Context, side proof.Side) (string, error) {
	entries, err := t.home.Paths(ctx, "ls-tree", "-z", "--full-tree", side.Commit)
	var code []string
	for _, entry := range entries {
		if !strings.HasSuffix(entry, "\t"+project.Dir) {
			code = append(code, entry)
		}
	}
	config := t.config
	tests := config.Proof
	return results.Key(code, config.Prepare, config.Cache, tests.Tests, tests.Reports, side.Files, side.Again), err
}

func (t *Tester) open(ctx context.Context) (*scratch.Checkout, error) {
	if t.home.Lock == nil {
		waiting := func() { t.w.Tell("waiting for the scratch checkout, which a merge or other tests are using") }
		held, err := t.w.Project.Lock(ctx, "merge", waiting)
		if err != nil {
			return nil, err
		}
		t.held = &held
		t.home.Lock = held.File
	}
	return scratch.Open(t.w.Project, t.home)
}

func (t *Tester) prepareAndRun(ctx context.Context, checkout *scratch.Checkout, side proof.Side) (proof.Result, error) {
	isReady := t.ready == side.Commit
	t.ready = ""
	if !isReady {
		if err := checkout.Reset(ctx, side.Commit, t.config.Cache.Paths); err != nil {
			return proof.Result{}, err
		}
		setup := commands{Work: Work{Home: t.home, w: t.w}, config: t.config, dir: checkout.Dir, unlogged: true}
		if err := setup.prepare(ctx); err != nil {
			return proof.Result{}, err
		}
		t.spent += time.Duration(setup.evidence.Detail.DurationMS) * time.Millisecond
		if setup.failed() {
			seen := setup.evidence
			return proof.Result{Exit: seen.Run.Exit, Output: seen.Output.Text, Fault: seen.Note, Unprepared: true}, nil
		}
	}
	return t.runTests(ctx, checkout.Dir, side)
}

// maxTestFiles keeps $DOTCLAUDE_TEST_FILES below what Linux allows one variable. An empty one means all tests.
const maxTestFiles = 100 << 10

func (t *Tester) runTests(ctx context.Context, dir string, side proof.Side) (proof.Result, error) {
	collector, err := results.NewCollector(dir, t.config.Proof.Reports)
	if err != nil {
		return proof.Result{}, err
	}
	defer collector.Close()
	files := strings.Join(side.Files, "\n")
	if len(files) > maxTestFiles {
		files = ""
	}
	t.w.Log.Debug().Str("side", side.Name).Str("command", t.config.Proof.Tests).Msg("the tests")
	ended, err := shell.Run(ctx, shell.Command{
		Script: t.config.Proof.Tests, Dir: dir, Timeout: t.config.VerifyTimeout, Stdout: collector.Stdout,
		Env: append([]string{
			"DOTCLAUDE_MAIN=" + t.home.Dir, "DOTCLAUDE_REPORTS=" + collector.Reports, "DOTCLAUDE_TEST_FILES=" + files,
		}, t.env...),
	})
	if err != nil {
		return proof.Result{}, fmt.Errorf("the tests were stopped, and nothing was recorded: %w", err)
	}
	t.spent += ended.Duration
	result := collector.Collect(ended)
	limit, met := sandbox.Met(t.w.Project.Getenv, ended.Output)
	if met && ended.Exit != 0 && len(result.Tests()) == 0 {
		result.Fault = "`proof.tests` ran no test; " + limit.Message
	}
	if ended.TimedOut {
		result.Fault = fmt.Sprintf("the tests timed out after %s (verify_timeout in %s)",
			t.config.VerifyTimeout, project.ConfigFile)
	}
	return result, nil
}

// showProgress says every now and then what runs, once that takes long. It returns the function that ends it.
func (t *Tester) showProgress(side proof.Side) (stop func()) {
	const first, then = 3 * time.Second, 30 * time.Second
	began := time.Now()
	done := make(chan struct{})
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for wait := first; ; wait = then {
			select {
			case <-done:
				return
			case <-time.After(wait):
				taken := time.Since(began).Round(time.Second)
				t.w.Tell(fmt.Sprintf("running the tests %s (%s so far)", side.Name, taken))
			}
		}
	}()
	return func() {
		close(done)
		<-ended
	}
}
