package provenance

import (
	"context"
	"maps"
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
	for _, file := range slices.Sorted(maps.Keys(earlier.records)) {
		landed := earlier.records[file].landed
		name, renamed := b.reverted.Renamed[file]
		// A rename by one of the rounds is taken back with the rest.
		if renamed && landed[len(landed)-1].After != "" {
			b.undone[name] = append(Join(landed), b.undone[name]...)
		} else {
			b.undone[file] = append(b.undone[file], Join(landed)...)
		}
	}
	return nil
}

// baseWithoutReverted returns the base's version of a path with the reverted edits taken back, newest first.
// It passes over those that conflict.
func (b *branch) baseWithoutReverted(ctx context.Context, net git.Edit) (string, error) {
	version := net.Before
	guesses := append([]string{net.After}, versionsAfter(b.steps[net.Path])...)
	for _, edit := range slices.Backward(b.undone[net.Path]) {
		if err := b.recoverText(ctx, edit, net.Path, version, guesses); err != nil {
			return "", err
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

// recoverText looks for the text that a reverted edit left, which a squash may have lost. Any two versions that differ
// by just that edit give it again: those around the commit that landed it, or around the one that takes it back.
func (b *branch) recoverText(ctx context.Context, edit git.Edit, file, version string, guesses []string) error {
	text, err := b.text(ctx, edit.After)
	if err != nil || text != nil || edit.Before == "" || edit.After == "" {
		return err
	}
	older, err := b.git.PatchesOf(ctx, file, "--max-count="+maxOlderVersions, b.base)
	if err != nil {
		return err
	}
	pairs := lists.Map(StepsByPath(older)[file], func(step Step) git.Edit { return step.Edit })
	for _, guess := range guesses {
		pairs = append(pairs, git.Edit{Before: guess, After: version})
	}
	for _, pair := range pairs {
		if _, _, err := b.apply(ctx, pair.Before, edit, []string{pair.After}); err != nil {
			return err
		}
	}
	return nil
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
