package mcp

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonline"
	"dotclaude/store"
)

const (
	waitArgument = "wait_seconds"
	// defaultWait is below the 60 s after which the least patient host gives up.
	defaultWait = 45 * time.Second
	maxWait     = time.Hour
	// keptJobs is how many finished jobs can still be asked after.
	keptJobs = 32
)

// codeUnknownJob refuses an id that this server did not give out, or has forgotten.
const codeUnknownJob store.Code = "unknown-job"

// waiting is the argument of each tool that may take long.
type waiting struct {
	Seconds *int `json:"wait_seconds,omitempty" jsonschema:"How long to wait for the result. Default 45."`
}

func (w waiting) duration() time.Duration {
	if w.Seconds == nil {
		return defaultWait
	}
	return time.Duration(*w.Seconds) * time.Second
}

// running is the value of a call whose job has not ended.
type running struct {
	Job      string `json:"job" jsonschema:"Set while the work goes on. Call the tool job with this id."`
	Progress string `json:"progress,omitempty"`
}

// job is a call that belongs to the server, so that it outlasts a host's timeout or cancel.
type job struct {
	id string
	// key is the same for calls that ask for the same work.
	key   string
	basis basis
	call  *call
	// outcome is set before done is closed.
	outcome outcome
	done    chan struct{}
}

// await returns the job's outcome, or its id if the time or the call ends first.
func (j *job) await(ctx context.Context, wait waiting) outcome {
	select {
	case <-j.done:
	case <-ctx.Done():
	case <-time.After(wait.duration()):
	}
	select {
	case <-j.done:
		return j.outcome
	default:
		return j.call.unfinished(j.id)
	}
}

// jobs are those of one server.
type jobs struct {
	lifetime context.Context
	group    sync.WaitGroup

	mu sync.Mutex
	// active are in the order in which they began, and finished in that in which they ended.
	active, finished []*job
	newest           string
}

func newJobs(lifetime context.Context) *jobs { return &jobs{lifetime: lifetime} }

func (s *server) runAsJob(
	ctx context.Context, name string, t tool, c *call, arguments []byte, run func(context.Context) outcome,
) outcome {
	var wait waiting
	var work map[string]any
	// The arguments fit the tool's schema.
	_ = json.Unmarshal(arguments, &wait)
	_ = json.Unmarshal(arguments, &work)
	delete(work, waitArgument)
	key := jsonline.String([]any{name, c.project.Here.Root, work})
	var on basis
	if t.judges {
		var judged subject
		_ = json.Unmarshal(arguments, &judged)
		// A call that is canceled at once still starts its job.
		on = judged.basis(s.jobs.lifetime, c.project)
	}
	return s.jobs.start(name, key, on, c, run).await(ctx, wait)
}

// start returns the running job with the key and the basis, or else a new one. A model whose call was cut off tends to
// repeat it. A new job first waits for those that do the same work on other commits.
func (js *jobs) start(name, key string, on basis, c *call, run func(context.Context) outcome) *job {
	js.mu.Lock()
	defer js.mu.Unlock()
	earlier := lists.Filter(js.active, func(j *job) bool { return j.key == key })
	if same, found := lists.Find(earlier, func(j *job) bool { return j.basis == on }); found {
		js.newest = same.id
		return same
	}
	// A counter would give the id of an earlier server's job to another.
	id := name + "-" + strings.ToLower(rand.Text()[:8])
	j := &job{id: id, key: key, basis: on, call: c, done: make(chan struct{})}
	js.active = append(js.active, j)
	js.newest = j.id
	js.group.Go(func() {
		defer js.finish(j)
		defer recoverAs(&j.outcome.err)
		for _, other := range earlier {
			c.caller().Options.Working("waiting for " + other.id + ", which began on another commit")
			<-other.done
			c.caller().Options.Working("")
		}
		j.outcome = run(js.lifetime)
	})
	return j
}

func (js *jobs) finish(j *job) {
	js.mu.Lock()
	defer js.mu.Unlock()
	js.active = slices.DeleteFunc(js.active, func(other *job) bool { return other == j })
	js.finished = append(js.finished, j)
	js.finished = slices.Delete(js.finished, 0, max(0, len(js.finished)-keptJobs))
	close(j.done)
}

// find returns the job with the id, or for "" the one that a call last started or joined.
func (js *jobs) find(id string) (*job, error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	if id == "" {
		id = js.newest
	}
	j, found := lists.Find(slices.Concat(js.active, js.finished), func(j *job) bool { return j.id == id })
	if !found {
		return nil, codeUnknownJob.Refuse(
			"this server has no such job; it keeps only the latest, and none from before its start",
			"dotclaude spec status")
	}
	return j, nil
}

// wait returns when each job has ended.
func (js *jobs) wait() { js.group.Wait() }
