package flow

import (
	"context"

	"dotclaude/store"
)

// Block sets a package aside until someone says what unblocked it.
func (f *Flow) Block(ctx context.Context, pkg store.Package, note string) (Outcome, error) {
	return f.move(ctx, pkg.Change, func(o *Outcome) (err error) {
		o.Events, err = f.Store.Block(ctx, pkg, note)
		return err
	})
}

// Drop cancels the change with that name or, if there is none, the package.
func (f *Flow) Drop(ctx context.Context, ref, reason string) (Outcome, error) {
	named, err := f.Store.Named(ctx, ref)
	if err != nil {
		return Outcome{}, err
	}
	if len(named) > 0 {
		return f.move(ctx, named[0], func(o *Outcome) (err error) {
			o.Events, err = f.Store.DropChange(ctx, named[0], reason)
			return err
		})
	}
	pkg, err := f.Package(ctx, ref)
	if err != nil {
		return Outcome{}, err
	}
	return f.move(ctx, pkg.Change, func(o *Outcome) (err error) {
		o.Events, err = f.Store.Drop(ctx, pkg, reason)
		return err
	})
}
