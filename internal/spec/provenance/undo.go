package provenance

import (
	"cmp"
	"context"
	"slices"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
)

// Reverted is the work in a branch's base that the branch takes back.
type Reverted struct {
	// Rounds are done ones.
	Rounds []Round
	// Renamed has the base's name for each of their files that has another by now.
	Renamed map[string]string
}

// Inverse returns the edit that takes one back.
func Inverse(edit git.Edit) git.Edit {
	return git.Edit{Path: edit.Path, Before: edit.After, After: edit.Before}
}

func (b *branch) readReverted(ctx context.Context) error {
	earlier := &branch{Replayer: b.Replayer, rounds: inMergeOrder(b.reverted.Rounds)}
	if err := earlier.readRecords(ctx); err != nil {
		return err
	}
	b.unlistedReverted = earlier.unlisted
	b.undone = map[string][]git.Edit{}
	for file, r := range earlier.records {
		name := cmp.Or(b.reverted.Renamed[file], file)
		b.undone[name] = append(b.undone[name], Join(r.landed)...)
	}
	return nil
}

// baseWithoutReverted returns the base's version of a path with the reverted edits taken back, newest first.
// It passes over those that conflict.
func (b *branch) baseWithoutReverted(ctx context.Context, net git.Edit) (string, error) {
	version := net.Before
	guesses := append([]string{net.After}, versionsAfter(b.steps[net.Path])...)
	for _, edit := range slices.Backward(b.undone[net.Path]) {
		// A squash loses the text that the edit left. To apply the edit to the right guess gives that text again.
		for _, guess := range guesses {
			if _, _, err := b.apply(ctx, guess, edit, []string{version}); err != nil {
				return "", err
			}
		}
		result, applies, err := b.apply(ctx, version, Inverse(edit), guesses)
		if err != nil {
			return "", err
		}
		if applies {
			version = result
		}
	}
	return version, nil
}

// isRevertWithWork reports whether HEAD's version is the base's without the reverted edits, and with the recorded ones.
func (b *branch) isRevertWithWork(ctx context.Context, net git.Edit, r record) (bool, error) {
	if len(b.undone[net.Path]) == 0 {
		return false, nil
	}
	version, err := b.baseWithoutReverted(ctx, net)
	if err != nil {
		return false, err
	}
	net.Before = version
	return b.isBaseWithWork(ctx, net, r)
}

func (b *branch) undoing(file string) []git.Edit { return lists.Map(b.undone[file], Inverse) }
