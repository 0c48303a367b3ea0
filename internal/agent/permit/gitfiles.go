package permit

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dotclaude/internal/sys/git"
)

// gitCall is a permitted git command. Its methods say which files it shows or changes without naming them.
type gitCall struct {
	// root is that of the worktree, and dir the folder that git runs in.
	root, dir string
	verb      string
	args      []string
	parsed    arguments
}

// reads lists the files whose content the command may print.
func (g gitCall) reads() []Listing {
	switch g.verb {
	case "grep":
		return []Listing{g.searched}
	case "log":
		if !slices.ContainsFunc(g.parsed.given, looksAtContent) {
			return nil
		}
	case "diff", "show":
	default:
		return nil
	}
	if len(g.parsed.operands) > 0 && len(g.storedPaths()) == len(g.parsed.operands) {
		return nil
	}
	before, paths := g.cutAtDashes()
	before = slices.DeleteFunc(slices.Clone(before), spoilsNames)
	// An earlier part of the script may stage or commit what is uncommitted now.
	return append(g.uncommitted(paths), g.changed(g.verb, before, paths))
}

// spoilsNames reports whether an option cannot be combined with --name-only, or changes what that prints.
func spoilsNames(arg string) bool {
	option, _, _ := strings.Cut(arg, "=")
	const spoilers = "-s -M --no-patch --name-status --check --quiet --exit-code --graph --oneline --format --pretty"
	return listed(spoilers, option)
}

func looksAtContent(option string) bool {
	return strings.HasPrefix(option, "-U") || listed("-p --patch --unified --word-diff --check -S -G", option)
}

// writes lists the files that the command may change.
func (g gitCall) writes() []Listing {
	operands := g.parsed.operands
	switch {
	case g.parsed.has("--abort", "--continue"):
		return g.uncommitted(nil)
	case g.verb == "reset" && g.parsed.has("--hard"):
		return append(g.uncommitted(nil), g.differing(operands, nil))
	case g.verb == "restore":
		return []Listing{g.differing(g.parsed.files, operands)}
	case g.verb == "checkout" && slices.Contains(g.args, "--"):
		_, paths := g.cutAtDashes()
		return []Listing{g.differing(operands[:max(0, len(operands)-len(paths))], paths)}
	case g.verb == "cherry-pick", g.verb == "revert":
		return []Listing{g.changed("show", operands, nil)}
	case g.verb == "merge":
		if len(operands) == 0 {
			operands = []string{"@{upstream}"}
		}
		var listings []Listing
		for _, revision := range operands {
			listings = append(listings, g.changed("diff", []string{"HEAD..." + revision}, nil))
		}
		return listings
	}
	return nil
}

// storedPaths returns the files that operands such as HEAD:a.txt, HEAD:./a.txt and :2:a.txt name.
func (g gitCall) storedPaths() []string {
	// Not :/text, which is a commit, nor a pathspec such as :!a.txt, nor a time as in HEAD@{10:00}.
	form := regexp.MustCompile(`^(?::[0-3]|(?:\{[^}]*\}|[^:{])*):([^/!^(].*)?$`)
	_, pathspecs := g.cutAtDashes()
	var files []string
	for _, operand := range g.parsed.operands {
		match := form.FindStringSubmatch(operand)
		if match == nil || slices.Contains(pathspecs, operand) {
			continue
		}
		start := g.root
		if strings.HasPrefix(match[1], "./") || strings.HasPrefix(match[1], "../") {
			start = g.dir
		}
		files = append(files, filepath.Join(start, match[1]))
	}
	return files
}

// cutAtDashes returns the arguments before "--", and the paths after it.
func (g gitCall) cutAtDashes() (before, paths []string) {
	dashes := slices.Index(g.args, "--")
	if dashes < 0 {
		return g.args, nil
	}
	return g.args[:dashes], g.args[dashes+1:]
}

// changed lists the files that git diff, log or show has a patch for.
func (g gitCall) changed(verb string, args, paths []string) Listing {
	command := []string{verb, "--name-only", "-z", "--no-renames", "--no-relative"}
	if verb != "diff" {
		command = append(command, "--format=")
	}
	command = append(command, args...)
	// Without paths, "--" would make a revision of each path among args.
	if len(paths) > 0 {
		command = slices.Concat(command, []string{"--"}, paths)
	}
	return listedByGit(g.root, g.dir, command...)
}

// differing lists the files of the worktree that are not as in the last of the revisions, or else in HEAD.
func (g gitCall) differing(revisions, paths []string) Listing {
	if len(revisions) == 0 {
		revisions = []string{"HEAD"}
	}
	return g.changed("diff", revisions[len(revisions)-1:], paths)
}

func (g gitCall) uncommitted(paths []string) []Listing {
	untracked := []string{"ls-files", "-z", "--full-name", "--others", "--exclude-standard", "--"}
	if len(paths) == 0 {
		paths = []string{g.root}
	}
	return []Listing{g.differing(nil, paths), listedByGit(g.root, g.dir, slices.Concat(untracked, paths)...)}
}

// searched lists the files that git grep looks at.
func (g gitCall) searched(ctx context.Context) ([]string, error) {
	args := slices.Concat([]string{"grep", "-l", "-z", "--full-name", "--no-color", "-e", "^"}, g.parsed.searched())
	if _, paths := g.cutAtDashes(); len(paths) > 0 && len(paths) <= len(g.parsed.searched()) {
		args = slices.Insert(args, len(args)-len(paths), "--")
	}
	names, err := agentsGit(g.dir).Paths(ctx, args...)
	if git.ExitCode(err) == 1 {
		return nil, nil
	}
	var files []string
	for _, name := range names {
		files = append(files, filepath.Join(g.root, name))
		if _, inRevision, ok := strings.Cut(name, ":"); ok {
			files = append(files, filepath.Join(g.root, inRevision))
		}
	}
	return files, err
}
