package trace

import "slices"

// place is a folder that the shell may be in, and the one that `cd -` or popd leads back to.
type place struct{ dir, previous string }

// places is a set of folders that the shell may be in.
type places []place

// union returns the places of both sets. More than maxDirs become one unknown place.
func (p places) union(others places) places {
	all := slices.Clone(p)
	for _, other := range others {
		if !slices.Contains(all, other) {
			all = append(all, other)
		}
	}
	if len(all) > maxDirs {
		return places{{dir: Unknown, previous: Unknown}}
	}
	return all
}

// outcome is where the shell may be after a command that succeeded, and after one that failed.
type outcome struct{ ok, failed places }

// either is the outcome of a command that leaves the shell in the same places whether it succeeds or fails.
func either(p places) outcome { return outcome{ok: p, failed: p} }

func (o outcome) all() places { return o.ok.union(o.failed) }
