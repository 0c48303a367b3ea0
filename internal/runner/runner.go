// Package runner drives a planned change with headless agents, as far as it goes without a person.
//
// No model decides anything here. The runner reads the steps, starts what is due, and reads them again when something
// has ended. All that it must remember is in the store or in git, so a new one goes on where a killed one stood.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/host/hosts"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lock"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// The refusals of a run.
const (
	// CodeAlreadyRunning is a second runner on one change.
	CodeAlreadyRunning store.Code = "already-running"
	// CodeNoProof is a project that has not said how work is proven, nor that it is not.
	CodeNoProof store.Code = "no-proof"
	// CodeNoCost is a budget for a host that does not say what its agents cost.
	CodeNoCost store.Code = "no-cost"
)

// run is what stays the same throughout one run.
type run struct {
	Request
	// w is for the scheduler's goroutine. Each worker opens its own.
	w      *workspace.Workspace
	change store.Change
	config project.Config
	// team uses w.
	team *team.Team
	// builder has the implementers and debuggers. It and reviewer are one lane if they are one host.
	builder, reviewer *lane
	observer          *observer
}

// Run takes the change to the request's end, or as near as it can. observe is called by one goroutine at a time.
// With an error, the result is that of what was done before it, unless its Change is empty.
func Run(ctx context.Context, w *workspace.Workspace, request Request, observe func(Event)) (Result, error) {
	r, err := newRun(ctx, w, request, observe)
	if err != nil {
		return Result{}, err
	}
	held, taken, err := lock.Try(ctx, r.lockFile())
	if err != nil {
		return Result{}, err
	}
	if !taken {
		return Result{}, CodeAlreadyRunning.Refuse("another `dotclaude run` is at work on "+r.change.ID,
			"wait for it, or end it with Ctrl-C; to see how far it is, run: "+cmdline.Spec("status", r.change.ID))
	}
	defer held.Release()
	if err := r.recover(ctx); err != nil {
		return Result{}, err
	}
	for _, lane := range r.lanes() {
		notices, err := lane.host.Check(ctx)
		if err != nil {
			return Result{}, err
		}
		r.observer.notices("", notices...)
	}
	if err := r.joinTeam(ctx); err != nil {
		return Result{}, err
	}
	if err := r.announce(ctx); err != nil {
		return Result{}, err
	}
	s, err := newScheduler(ctx, r)
	if err != nil {
		return Result{}, err
	}
	stopRenewing := s.startRenewing(ctx)
	failure := s.loop(ctx)
	stopRenewing()
	interrupted := ctx.Err() != nil
	if interrupted {
		failure = nil
	}
	// What follows is short, and is what makes an interrupted run leave no mess.
	ctx = context.WithoutCancel(ctx)
	failure = errors.Join(failure, s.takeSamples(ctx))
	if !interrupted && failure == nil {
		r.leaveTeam(ctx)
	}
	r.tidy(ctx)
	result, err := s.result(ctx, interrupted, failure != nil)
	return result, errors.Join(failure, err)
}

func newRun(ctx context.Context, w *workspace.Workspace, request Request, observe func(Event)) (*run, error) {
	if err := request.Check(); err != nil {
		return nil, err
	}
	change, err := w.Change(ctx, request.Change)
	if err != nil {
		return nil, err
	}
	if err := w.CheckCheckout(change.Home); err != nil {
		return nil, err
	}
	if change.In(store.StateCanceled) {
		return nil, store.CodeWrongState.Refuse(change.ID+" is dropped", cmdline.Spec("list"))
	}
	config, faults, err := project.ReadConfig(w.Project.Home(change))
	if err != nil {
		return nil, err
	}
	if len(faults) > 0 {
		return nil, store.Refuse(specfile.BadFiles(faults, cmdline.Run(change.ID))...)
	}
	r := &run{Request: request, w: w, change: change, config: config, observer: newObserver(w.Project.Now, observe)}
	r.team, err = team.Of(w.Project, w.Store)
	if err != nil {
		return nil, err
	}
	if r.Push {
		if err := r.team.CheckOnline("--push"); err != nil {
			return nil, err
		}
	}
	if err := r.chooseHosts(); err != nil {
		return nil, err
	}
	return r, store.Refuse(r.refusals()...)
}

func (r *run) chooseHosts() error {
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find this program, which the agents' hooks run: %w", err)
	}
	setting := headless.Setting{Project: r.w.Project, Config: r.config, Self: self}
	name, where := r.Host, "--host"
	if name == "" {
		name, where = cmp.Or(r.config.Run.Host, hosts.Default), "`run.host` in "+project.ConfigFile
	}
	builder, err := hosts.New(where, name, setting)
	if err != nil {
		return err
	}
	r.builder = newLane(builder)
	r.reviewer = r.builder
	if other := r.config.Run.Reviewer; other != "" && other != name {
		reviewer, err := hosts.New("`run.reviewer` in "+project.ConfigFile, other, setting)
		if err != nil {
			return err
		}
		r.reviewer = newLane(reviewer)
	}
	return nil
}

func (r *run) lockFile() string { return r.w.Project.Private("running/" + r.change.ID + ".run") }

func (r *run) lanes() []*lane { return slices.Compact([]*lane{r.builder, r.reviewer}) }

func (r *run) laneOf(role headless.Role) *lane {
	if role == headless.Reviewer {
		return r.reviewer
	}
	return r.builder
}

func (r *run) refusals() []store.Refusal {
	var found []store.Refusal
	if !r.config.Proof.Set {
		found = append(found, CodeNoProof.Refusal(
			project.ConfigFile+" has no `proof` key, so nothing would show that the agents' tests test their work",
			"run `dotclaude init --detect`; or, to go by the verify commands alone, add the line `proof: off`"))
	}
	for _, lane := range r.lanes() {
		if r.Budget != nil && (!lane.ReportsCost || lane.MayLackPrices) {
			lack := "reports no cost"
			if lane.MayLackPrices {
				lack += " for a model whose price it does not know"
			}
			found = append(found, CodeNoCost.Refusal(
				fmt.Sprintf("the host `%s` %s, so --budget could not be kept", lane.Name, lack),
				"leave --budget out; --attempts and `run.timeout` bound the work"))
		}
	}
	return found
}

// tasks reads the steps of the change, and of the packages that are wanted. wanted may be nil.
func (r *run) tasks(ctx context.Context, wanted func(store.Package) bool) ([]dispatch.Task, error) {
	change, err := r.w.Store.Reread(ctx, r.change)
	if err != nil {
		return nil, err
	}
	return dispatch.Read(ctx, r.w, change, dispatch.Rules{Attempts: r.Attempts, Wanted: wanted, Shelves: true})
}

// withOwnStore calls do with a workspace of its own, since a store has one connection. Its notices name the package.
func (r *run) withOwnStore(ctx context.Context, pkg string, do func(w *workspace.Workspace) error) error {
	options := workspace.Options{
		Write: true, Existing: true, Log: r.w.Log,
		Notify: func(message string) { r.observer.notices(pkg, message) },
	}
	w, err := workspace.Open(ctx, r.w.Project, options)
	if err != nil {
		return err
	}
	return errors.Join(do(w), w.Close())
}
