package git

import (
	"context"
	"io/fs"
	"slices"
	"strings"
)

// Edit is what became of one path. Each side is a tree entry, "<mode> <object id>", or empty where the path is not.
type Edit struct{ Path, Before, After string }

// Patch is one commit and its edits.
type Patch struct {
	ID    string
	Edits []Edit
}

const rawFormat = "--raw --no-abbrev -z"

// Edits returns what `git diff` shows for the arguments.
func (g Git) Edits(ctx context.Context, args ...string) ([]Edit, error) {
	fields, err := g.diff(ctx, rawFormat, args)
	return parseEdits(fields), err
}

// EditsIn returns how the files in a folder differ from a commit. Only the side Before of each is whole.
func (g Git) EditsIn(ctx context.Context, commit, folder string) ([]Edit, error) {
	diff := strings.Fields("diff " + rawFormat)
	fields, err := g.Paths(ctx, slices.Concat(diff, diffOptions, []string{commit, "--", folder})...)
	return parseEdits(fields), err
}

func parseEdits(fields []string) []Edit {
	var edits []Edit
	for pair := range slices.Chunk(fields, 2) {
		edits = append(edits, parseEdit(pair[0], pair[1]))
	}
	return edits
}

// Patches returns the commits that the arguments select, without merges, each after its parents.
func (g Git) Patches(ctx context.Context, args ...string) ([]Patch, error) {
	return g.patches(ctx, slices.Concat(args, []string{"--"}))
}

// PatchesOf is Patches for one path.
func (g Git) PatchesOf(ctx context.Context, path string, args ...string) ([]Patch, error) {
	return g.patches(ctx, slices.Concat(args, []string{"--", path}))
}

func (g Git) patches(ctx context.Context, args []string) ([]Patch, error) {
	log := strings.Fields("log --format=%H --no-merges --topo-order --reverse " + rawFormat)
	fields, err := g.Paths(ctx, slices.Concat(log, logOptions, diffOptions, args)...)
	if err != nil {
		return nil, err
	}
	var patches []Patch
	for len(fields) > 0 {
		if isFullID(fields[0]) {
			patches = append(patches, Patch{ID: fields[0]})
			fields = fields[1:]
			continue
		}
		last := &patches[len(patches)-1]
		last.Edits = append(last.Edits, parseEdit(fields[0], fields[1]))
		fields = fields[2:]
	}
	return patches, nil
}

func parseEdit(record, path string) Edit {
	entry := func(mode, id string) string {
		if mode == absentMode {
			return ""
		}
		return mode + " " + id
	}
	change := parseTreeChange(record, path)
	return Edit{Path: path, Before: entry(change.OldMode, change.OldID), After: entry(change.NewMode, change.NewID)}
}

// IsTreePath reports whether a tree could have the path. git fails on a command that names any other.
func IsTreePath(path string) bool { return fs.ValidPath(path) && !strings.ContainsRune(path, 0) }

// Entries returns what a commit has at each of the paths, as in an [Edit]. A folder counts as nothing.
func (g Git) Entries(ctx context.Context, commit string, paths []string) (map[string]string, error) {
	entries := map[string]string{}
	for batch := range slices.Chunk(paths, pathsPerCommand) {
		lines, err := g.Paths(ctx, append([]string{"ls-tree", "-r", "-z", "--full-tree", commit, "--"}, batch...)...)
		if err != nil {
			return nil, err
		}
		for _, line := range lines {
			// <mode> <type> <id> TAB <path>
			object, path, _ := strings.Cut(line, "\t")
			words := strings.Fields(object)
			entries[path] = words[0] + " " + words[2]
		}
	}
	return entries, nil
}
