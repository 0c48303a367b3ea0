package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/agent/guard/trace"
	"dotclaude/internal/sys/git"
)

// Write returns why the caller may not write the file, or "" if it may. It holds for the main session too.
func (c Caller) Write(file string) string {
	if reason := c.write(trace.Resolve(c.Dir, file)); reason != "" {
		return "This " + reason
	}
	return ""
}

func (c Caller) write(file string) string {
	target := resolved(file)
	if isHistory(file) || isHistory(target) {
		return "would change " + file + ", which holds recorded history. Only `dotclaude` commands write the store and the journals; `dotclaude spec --help` lists them."
	}
	if !c.Planner {
		return ""
	}
	root := c.Dir
	if checkout, err := git.Locate(c.Dir); err == nil {
		root = checkout.Root
	}
	if specs := resolved(filepath.Join(root, ".dotclaude", "spec")); !strings.HasPrefix(target+"/", specs+"/") {
		return "would write " + strings.ReplaceAll(file, trace.Unknown, "a file that cannot be told beforehand") +
			", but the planner writes only under .dotclaude/spec/. Describe the edit in a brief."
	}
	return ""
}

func (c Caller) shellWrite(file string) string {
	if strings.HasPrefix(file, "/dev/") {
		return ""
	}
	return c.write(file)
}

// isHistory ignores case, as the usual file system of macOS does.
func isHistory(file string) bool {
	file = strings.ToLower(file)
	at := strings.LastIndex(file, "/.dotclaude/")
	if at < 0 {
		return false
	}
	inside := file[at+len("/.dotclaude/"):]
	return strings.HasPrefix(inside, "store.db") || strings.HasPrefix(inside+"/", "spec/journal/") ||
		strings.HasPrefix(inside, "spec/changes/") && path.Base(inside) == "events.jsonl"
}

// resolved follows the symlinks in the part of a path that exists.
func resolved(file string) string {
	start := existing(file)
	target, err := filepath.EvalSymlinks(start)
	if err != nil || !filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(target, file[len(start):])
}

// written returns the files that one of the common file commands would change.
func written(name string, line []string) []string {
	args := split(line, map[string]string{"sed": "-e -f --expression --file", "mkdir": "-m", "truncate": "-s", "touch": "-d -t -r"}[name])
	files := slices.Concat(args.operands, args.paths)
	switch {
	case len(files) == 0:
	case slices.Contains(strings.Fields("tee touch mkdir rm rmdir mv truncate"), name):
		return files
	case name == "cp" || name == "ln":
		return files[len(files)-1:]
	case name == "sed" && args.has("-i", "--in-place"):
		if args.has("-e", "-f", "--expression", "--file") {
			return files
		}
		return files[1:]
	}
	return nil
}
