package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/agent/assign"
	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/permit"
	"dotclaude/internal/agent/runs"
	"dotclaude/internal/checkout/runtree"
	"dotclaude/internal/spec/workspace"
	"dotclaude/plugin"
	"dotclaude/store"
)

// agent is one agent of a run, from its reservation to its record.
type agent struct {
	*run
	headless.Agent
	lane   *lane
	task   dispatch.Task
	tree   runtree.Tree
	record runs.Unattended
	// remark is, for a reviewer, what the last builder asked for in its report.
	remark string
	// assignment is a builder's, once it is reserved.
	assignment assign.Assignment
	// result is zero until the host has run.
	result headless.Result
}

// newAgent changes nothing.
func (r *run) newAgent(task dispatch.Task) (*agent, error) {
	p, pkg := r.w.Project, task.Subject
	role := headless.Role(task.By)
	a := &agent{run: r, lane: r.laneOf(role), task: task, tree: runtree.ForWork(p, r.change.ID, pkg.ID)}
	if role == headless.Reviewer {
		a.tree = runtree.ForReview(p, r.change.ID, pkg.ID)
	}
	checks, err := permit.Checks(p, pkg)
	if err != nil {
		return nil, err
	}
	instructions, err := plugin.Instructions(string(role))
	if err != nil {
		return nil, err
	}
	id := rand.Text()
	// Logs are sorted by name when the oldest are removed.
	name := []string{p.Now().UTC().Format("20060102-150405.000"), r.change.ID, pkg.ID, string(role)}
	a.Agent = headless.Agent{
		Host: a.lane.host, ID: id, Timeout: r.config.Run.Timeout,
		Log: filepath.Join(p.AgentLogs(), strings.Join(name, "-")+".log"),
		Job: headless.Job{
			Role: role, Package: pkg.Ref(), Worktree: a.tree.Dir, GitPaths: a.tree.GitPaths(),
			Commands: slices.Concat(checks, r.config.Run.Allow), Instructions: instructions,
			Shelf: a.tree.Shelf(), Folder: r.jobsFolder() + "/" + pkg.ID,
		},
	}
	a.record = runs.Unattended{ID: id, Bill: store.AgentBill{Host: a.lane.Name}}
	return a, nil
}

// jobsFolder has the folder of each job that is under way.
func (r *run) jobsFolder() string { return r.w.Project.Private("agents/" + r.change.ID) }

// reserve saves the agent's run, for a builder with the claim.
func (a *agent) reserve(ctx context.Context) error {
	spawn := runs.Spawn{
		ToolUse: a.ID, Session: runs.RunnerSession, Agent: plugin.Name + ":" + string(a.Job.Role),
		Package: a.task.Subject, Claims: a.Job.Role != headless.Reviewer,
		Capped: a.lane.Account == headless.StoredAccount, Host: a.lane.Name,
	}
	if !spawn.Claims {
		return a.w.Store.UpdateAgents(ctx, func(tx *store.AgentTx) error {
			return runs.Reserve(ctx, tx, a.w.Project, spawn)
		})
	}
	var decision store.Decision
	if a.task.Failed {
		decision = store.DecisionFixCode // an agent that finds the spec wrong says so
	}
	assignment, err := assign.Claim(ctx, a.w, spawn, decision)
	if !assignment.Claimed {
		return err
	}
	a.assignment = assignment
	a.observer.notices(a.task.Package, assignment.Warnings...)
	if err != nil {
		a.observer.notices(a.task.Package, describe(err)) // the claim stands, and the journal will get it later
	}
	return nil
}

// runToEnd has a reserved agent do its work, and sees to it that the run has an end on record.
func (a *agent) runToEnd(ctx context.Context) outcome {
	do := a.build
	if a.Job.Role == headless.Reviewer {
		do = a.review
	}
	var ended outcome
	lasting := context.WithoutCancel(ctx)
	err := a.withOwnStore(lasting, a.task.Package, func(w *workspace.Workspace) (err error) {
		ended, err = do(ctx, w)
		if a.record.Outcome != "" {
			return err
		}
		return errors.Join(err, a.saveRun(lasting, w, outcomeOf(a.result.End)))
	})
	ended.stalled = err
	ended.lane = a.lane
	ended.agent = a.result
	ended.end.Host = a.lane.Name
	ended.end.Log = a.record.Bill.Log
	ended.end.Cost = Cost{Tokens: a.result.Tokens, Dollars: a.result.Dollars}
	ended.end.Refused = a.result.Denied
	return ended
}

// runHost runs the host with a briefing.
func (a *agent) runHost(ctx context.Context, w *workspace.Workspace, briefing string) error {
	a.Job.Briefing = briefing
	a.Job.GitPaths = a.tree.GitPaths() // only now is it known what git has named the worktree's folder
	a.record.Bill.Log = a.Log
	if err := a.record.Save(ctx, w.Store); err != nil {
		return err
	}
	err := a.withHeartbeat(ctx, func() (err error) {
		a.result, err = a.Run(ctx)
		return err
	})
	if err != nil {
		return err
	}
	return a.saveRun(ctx, w, "") // what it cost is on record before anything else can go wrong
}

// ending words how the host ended.
func (a *agent) ending() string {
	if a.result.Why == "" {
		return string(a.result.End)
	}
	return fmt.Sprintf("%s (%s)", a.result.End, a.result.Why)
}
