package why

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dotclaude/internal/spec/provenance"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
)

// This file says whether the commit that a package verified had a line. A commit alone cannot: a squash also has
// what was added after the verify, and blame passes over changes of white space.

type verdict int

const (
	no verdict = iota
	unknown
	// generated is a line that the merge's commands wrote, after the verify.
	generated
	yes
)

// confirmer reads each text and compares each pair once.
type confirmer struct {
	git      git.Git
	replayer *provenance.Replayer
	// texts has the lines of a file by commit and path, and added those that one blob adds to another.
	texts map[string]map[string]bool
	added map[[2]string]map[int]bool
	// seen has the lines that readAhead found, by commit and path.
	seen map[string]map[string]bool
	// rewritten has the commits that may carry a span's work, by the id of its verify, its end and the path.
	rewritten map[[3]string]rewrittenWork
}

type rewrittenWork struct {
	steps []provenance.Step
	// carriers make one of the span's edits, and verified one that its verified commit had.
	carriers, verified map[string]bool
}

func newConfirmer(g git.Git) *confirmer {
	return &confirmer{
		git: g, replayer: provenance.NewReplayer(g), texts: map[string]map[string]bool{},
		added: map[[2]string]map[int]bool{}, rewritten: map[[3]string]rewrittenWork{},
		seen: map[string]map[string]bool{},
	}
}

// confirm says whether the line, as it is now, is the verified work of one of its commit's ties.
func (c *confirmer) confirm(ctx context.Context, t tie, ties []tie, b git.Blamed) (verdict, error) {
	switch {
	case b.Commit == t.merged && t.generated(b.File):
		return generated, nil
	case t.tip != "":
		return c.commitHas(ctx, t.tip, b, b.File, t.file)
	case len(t.VerifiedEditsOf(b.File)) == 0 && !t.generated(b.File):
		// Without edits on record only the commit can tell, and the clone that made it may still have it.
		verified, err := c.git.Recorded(ctx, t.Verified.SHA)
		if err != nil || verified == "" {
			return unknown, err
		}
		return c.commitHas(ctx, verified, b, b.File)
	}
	made, err := c.madeByEdits(ctx, t, ties, b)
	if err != nil || made != yes {
		return made, err
	}
	return c.commitHas(ctx, b.Commit, b, b.File)
}

// commitHas looks for the line's text in the file, under each of its names.
func (c *confirmer) commitHas(ctx context.Context, commit string, b git.Blamed, names ...string) (verdict, error) {
	for _, name := range names {
		object := commit + ":" + name
		if c.seen[object][strings.TrimRight(b.Text, "\r")] {
			return yes, nil
		}
		if c.texts[object] == nil {
			text, err := c.git.Output(ctx, "", "cat-file", "--textconv", object)
			if err != nil && git.ExitCode(err) < 0 { // git exits with an error if the commit has no such file
				return unknown, err
			}
			c.texts[object] = map[string]bool{}
			for line := range strings.Lines(text) {
				c.texts[object][strings.TrimRight(line, "\r\n")] = true
			}
		}
		if c.texts[object][strings.TrimRight(b.Text, "\r")] {
			return yes, nil
		}
	}
	return unknown, nil
}

// madeByEdits goes by the contents that the package recorded, for work whose commits are gone.
func (c *confirmer) madeByEdits(ctx context.Context, t tie, ties []tie, b git.Blamed) (verdict, error) {
	work, err := c.rewrittenWork(ctx, t, b.File)
	if err != nil {
		return no, err
	}
	step, found := lists.Find(work.steps, func(step provenance.Step) bool { return step.Commit == b.Commit })
	if !found {
		return unknown, nil
	}
	line := versionLine{version: step.After, number: b.SourceLine}
	made := yes
	if !work.carriers[b.Commit] {
		made, err = c.addedBy(ctx, t.EditsOf(b.File), ties, line)
	}
	if err != nil || made == no {
		return no, err
	}
	moved, err := c.mayBeMoved(ctx, t, b.File, line)
	if err != nil || moved {
		return unknown, err
	}
	// The edits run from the first of the package's commits to the last, over any of someone else's in between.
	foreign, err := c.addedBy(ctx, t.ForeignEditsOf(b.File), nil, line)
	switch {
	case err != nil || foreign == yes:
		return no, err
	case foreign == unknown || made == unknown:
		return unknown, nil
	case !t.generated(b.File) || work.verified[b.Commit]:
		return yes, nil
	}
	verified, err := c.addedBy(ctx, t.VerifiedEditsOf(b.File), ties, line)
	if verified == no {
		return generated, err
	}
	return verified, err
}

// mayBeMoved reports whether the span made the file, and deleted another that may have had the line. Blame cannot
// follow a rename of a file that only ever existed between the commits of a squash.
func (c *confirmer) mayBeMoved(ctx context.Context, t tie, file string, line versionLine) (bool, error) {
	creates := func(edit git.Edit) bool { return edit.Before == "" }
	if t.via != Squash || !slices.ContainsFunc(t.VerifiedEditsOf(file), creates) {
		return false, nil
	}
	for _, edit := range t.Verified.Edits {
		if edit.After != "" {
			continue
		}
		if had, err := c.versionHas(ctx, edit.Before, line); err != nil || had != no {
			return err == nil, err
		}
	}
	return false, nil
}

// versionLine is a line of one version of a file.
type versionLine struct {
	version string
	number  int
}

// addedBy says whether one of a file's edits added the line. ties are the spans that may have edited it before.
func (c *confirmer) addedBy(ctx context.Context, edits []git.Edit, ties []tie, line versionLine) (verdict, error) {
	made := no
	for _, edit := range edits {
		after, err := c.versionHas(ctx, edit.After, line)
		if err != nil {
			return no, err
		}
		before, err := c.versionHas(ctx, edit.Before, line)
		if err != nil {
			return no, err
		}
		// What the work began from is lost. If another package left that, the line is one's or the other's.
		leftIt := func(other tie) bool {
			others := other.EditsOf(edit.Path)
			return slices.ContainsFunc(others, func(e git.Edit) bool { return e.After == edit.Before })
		}
		switch {
		case before == yes:
		case before == no || slices.ContainsFunc(ties, leftIt):
			made = max(made, after)
		default:
			made = max(made, min(after, unknown))
		}
	}
	return made, nil
}

// maxRewritten bounds the commits of one file among which a package's are looked for.
const maxRewritten = "50"

func (c *confirmer) rewrittenWork(ctx context.Context, t tie, file string) (rewrittenWork, error) {
	key := [3]string{t.Verified.ID, t.end, file}
	if work, read := c.rewritten[key]; read {
		return work, nil
	}
	count := maxRewritten
	if t.via == Squash {
		count = "1"
	}
	patches, err := c.git.PatchesOf(ctx, file, "--max-count="+count, t.since(cmp.Or(t.end, "HEAD")))
	if err != nil {
		return rewrittenWork{}, err
	}
	work := rewrittenWork{steps: provenance.StepsByPath(patches)[file]}
	work.carriers, err = c.replayer.Carriers(ctx, work.steps, t.EditsOf(file))
	if err == nil && t.generated(file) {
		work.verified, err = c.replayer.Carriers(ctx, work.steps, t.VerifiedEditsOf(file))
	}
	c.rewritten[key] = work
	return work, err
}

// versionHas says whether one version of a file has a line of another.
func (c *confirmer) versionHas(ctx context.Context, version string, line versionLine) (verdict, error) {
	pair := [2]string{provenance.ObjectOf(version), provenance.ObjectOf(line.version)}
	if version == "" {
		return no, nil
	}
	added, compared := c.added[pair]
	if !compared {
		_, found, err := c.git.FindBlob(ctx, pair[0])
		if err == nil && found {
			added, err = c.git.AddedLines(ctx, pair[0], pair[1])
		}
		if err != nil {
			return no, err
		}
		c.added[pair] = added
	}
	switch {
	case added == nil:
		return unknown, nil
	case added[line.number]:
		return no, nil
	}
	return yes, nil
}
