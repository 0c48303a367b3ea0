package specfile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/text/frontmatter"
)

// CleanOwnedPath cleans one entry of `owns`. A final slash stays, since it tells a reader that a folder is meant.
func CleanOwnedPath(entry string) string {
	entry = strings.TrimSpace(entry)
	if strings.HasSuffix(entry, "/") {
		return path.Clean(entry) + "/"
	}
	return path.Clean(entry)
}

// OwnedPathFault says why the text cannot be an entry of `owns`, or returns "".
func OwnedPathFault(entry string) string {
	entry = strings.TrimSpace(entry)
	_, afterBrace, _ := strings.Cut(entry, "{")
	hasDriveLetter := strings.Index(entry, ":/") == 1
	var fault string
	switch {
	case strings.ContainsAny(entry, "*?") || strings.Contains(afterBrace, ","):
		fault = "`owns` has the wildcard %q; name the files, or the folder that holds them"
	case strings.Contains(entry, `\`):
		fault = "`owns` has %q; separate folders with /"
	case strings.ContainsAny(entry, "`“”"):
		fault = "`owns` has %q; write the path without backticks or typographic quotes"
	case path.IsAbs(entry) || strings.HasPrefix(entry, "~/") || hasDriveLetter:
		fault = "`owns` has the absolute path %q; write it relative to the repository"
	case slices.Contains(strings.Split(entry, "/"), ".."):
		fault = "`owns` has %q; a path may not hold `..`"
	case slices.Contains(strings.Split(strings.ToLower(entry), "/"), ".git"):
		fault = "`owns` has %q; .git is git's own folder, which no commit can change"
	case path.Clean(entry) == ".":
		fault = "`owns` has %q; for the whole repository, leave `owns` empty"
	default:
		return ""
	}
	return fmt.Sprintf(fault, entry)
}

// ownedPath reads one entry of `owns`. One with a fault stays as it was typed.
func (f file) ownedPath(entry string) string {
	entry = strings.TrimSpace(entry)
	if entry == "" {
		return ""
	}
	if fault := OwnedPathFault(entry); fault != "" {
		f.faultAt(f.Field("owns").Line, "%s", fault)
		return entry
	}
	return CleanOwnedPath(entry)
}

// AlsoOwning returns the brief with the paths added to its `owns`.
func (b Brief) AlsoOwning(paths []string) Brief {
	return ParseBrief(b.Place.File, b.ID, frontmatter.Append(b.Text, "owns", paths))
}
