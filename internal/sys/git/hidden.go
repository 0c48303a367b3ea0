package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// LeftOut returns the tracked files below a top-level folder that a sparse checkout keeps off the disk.
// It starts git only if the checkout is sparse and its patterns do not plainly take in the whole folder.
func (c Checkout) LeftOut(ctx context.Context, folder string) ([]string, error) {
	patterns := readTrimmed(filepath.Join(c.GitDir, "info", "sparse-checkout"))
	if patterns == "" || takesInWhole(patterns, folder) || c.sparseTurnedOff() {
		return nil, nil
	}
	entries, err := In(c.Root).Paths(ctx, "ls-files", "-t", "-z", "--", folder)
	var absent []string
	for _, entry := range entries {
		path, skipped := strings.CutPrefix(entry, "S ")
		if !skipped {
			continue
		}
		if _, err := os.Lstat(filepath.Join(c.Root, path)); err != nil {
			absent = append(absent, path)
		}
	}
	return absent, err
}

// takesInWhole reports whether the patterns name the folder, and take nothing out of it again.
func takesInWhole(patterns, folder string) bool {
	lines := strings.Split(patterns, "\n")
	// This pattern matches each file itself, so it overrides all that stand before it.
	if at := slices.Index(lines, "/"+folder+"/**"); at >= 0 {
		lines = slices.Concat([]string{"/" + folder + "/"}, lines[at+1:])
	}
	at := slices.Index(lines, "/"+folder+"/")
	if at < 0 {
		return false
	}
	for i, line := range lines {
		excluded, negated := strings.CutPrefix(line, "!")
		if !negated || (excluded == "/*/" && i < at) {
			continue
		}
		top, _, _ := strings.Cut(strings.TrimPrefix(excluded, "/"), "/")
		if !strings.HasPrefix(excluded, "/") || strings.EqualFold(top, folder) || strings.ContainsAny(top, `*?[\`) {
			return false
		}
	}
	return true
}

// sparseTurnedOff recognises what `git sparse-checkout disable` writes. That command leaves the patterns behind.
func (c Checkout) sparseTurnedOff() bool {
	settings := strings.Split(readTrimmed(filepath.Join(c.GitDir, "config.worktree")), "\n")
	return slices.Contains(settings, "\tsparseCheckout = false")
}

// Ignored returns the untracked files below a folder that an ignore rule hides.
func (g Git) Ignored(ctx context.Context, folder string) ([]string, error) {
	return g.Paths(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", folder)
}

// IgnoreRules returns the rules that hide the paths, each once, as `pattern (file:line)`.
func (g Git) IgnoreRules(ctx context.Context, paths []string) ([]string, error) {
	// check-ignore takes every path as a name, and turns down the variable that says so.
	g.Env = append(slices.Clone(g.Env), "GIT_LITERAL_PATHSPECS=0")
	out, err := g.Output(ctx, nulTerminated(paths), "check-ignore", "--verbose", "-z", "--stdin", "--no-index")
	if err != nil {
		return nil, err
	}
	var rules []string
	for fields := range slices.Chunk(strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), 4) {
		rule := "`" + fields[2] + "` (" + fields[0] + ":" + fields[1] + ")"
		if !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules, nil
}

// UnwatchedEdits returns the files below a folder that are edited, but marked so that git does not look at them.
func (g Git) UnwatchedEdits(ctx context.Context, folder string) ([]string, error) {
	index, err := g.readIndex(ctx)
	if err != nil {
		return nil, err
	}
	outside := func(entry indexEntry) bool { return !strings.HasPrefix(entry.path, folder+"/") }
	return g.hiddenEdits(ctx, slices.DeleteFunc(index, outside))
}
