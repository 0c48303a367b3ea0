package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/agent/guard/trace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// Write returns why the caller may not write the file, or "" if it may. It applies to the main session too.
func (c Caller) Write(file string) string {
	reason := c.checkWrite(trace.Resolve(c.Dir, file))
	if reason == "" {
		return ""
	}
	return "This " + reason
}

func (c Caller) checkWrite(file string) string {
	target := followLinks(file)
	if isHistory(file) || isHistory(target) {
		return "would change " + file + ", which holds recorded history. " +
			"Only `dotclaude` commands write the store and the journals; `dotclaude spec --help` lists them."
	}
	if c.Builder && (c.isSharedSpec(file) || c.isSharedSpec(target)) {
		return "would change " + file + ", a spec file of the main checkout, and your work is judged by those. " +
			"If the brief or a requirement is wrong, end your report with the line `Spec: <what is wrong>`."
	}
	if c.Planner && !c.inSpecFolder(target) {
		name := strings.ReplaceAll(file, trace.Unknown, "a file that cannot be told beforehand")
		return "would write " + name + ", but the planner writes only under .dotclaude/spec/. " +
			"Describe the edit in a brief."
	}
	return ""
}

// isSharedSpec reports whether a path is in .dotclaude/spec of the main checkout. Like isHistory, it ignores case.
func (c Caller) isSharedSpec(file string) bool {
	for ; file != filepath.Dir(file); file = filepath.Dir(file) {
		parent := filepath.Dir(file)
		if strings.EqualFold(filepath.Base(file), "spec") && strings.EqualFold(filepath.Base(parent), ".dotclaude") {
			root := filepath.Dir(parent)
			// Deeper in the checkout, such a folder is a test's data.
			return textfile.Exists(filepath.Join(root, ".git")) && c.inMainCheckout(root)
		}
	}
	return false
}

// inSpecFolder reports whether a path without symlinks is in .dotclaude/spec of the caller's checkout.
func (c Caller) inSpecFolder(file string) bool {
	root := c.Dir
	if checkout, err := git.Locate(c.Dir); err == nil {
		root = checkout.Root
	}
	specs := followLinks(filepath.Join(root, ".dotclaude", "spec"))
	return textfile.IsWithin(file, specs)
}

// checkShellWrite is checkWrite for a script, which may also write to devices such as /dev/null.
func (c Caller) checkShellWrite(file string) string {
	if strings.HasPrefix(file, "/dev/") {
		return ""
	}
	return c.checkWrite(file)
}

// isHistory reports whether the file is part of the store or a journal.
// It ignores case, as the usual file system of macOS does.
func isHistory(file string) bool {
	const folder = "/.dotclaude/"
	file = strings.ToLower(file)
	at := strings.LastIndex(file, folder)
	if at < 0 {
		return false
	}
	inside := file[at+len(folder):]
	isStore := strings.HasPrefix(inside, "store.db")
	isJournal := strings.HasPrefix(inside+"/", "spec/journal/")
	isEventLog := strings.HasPrefix(inside, "spec/changes/") && path.Base(inside) == "events.jsonl"
	return isStore || isJournal || isEventLog
}

// followLinks follows the symlinks in the part of a path that exists.
func followLinks(file string) string {
	start := existingPrefix(file)
	target, err := filepath.EvalSymlinks(start)
	if err != nil || !filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(target, file[len(start):])
}

// existingPrefix returns the longest start of the path that exists.
func existingPrefix(file string) string {
	for !textfile.Exists(file) && file != filepath.Dir(file) {
		file = filepath.Dir(file)
	}
	return file
}

// writtenFiles returns the files that one of the common file commands would change.
func writtenFiles(program string, words []string) []string {
	args := parseArguments(words, valuedOptions(program)...)
	files := slices.Concat(args.operands, args.paths)
	if len(files) == 0 {
		return nil
	}
	switch program {
	case "tee", "touch", "mkdir", "rm", "rmdir", "mv", "truncate":
		return files
	case "cp", "ln":
		return files[len(files)-1:]
	case "sed":
		if !args.has("-i", "--in-place") {
			return nil
		}
		if args.has("-e", "-f", "--expression", "--file") {
			return files
		}
		return files[1:] // the first operand is the script
	}
	return nil
}

// valuedOptions lists the options of a file command that have a value.
func valuedOptions(program string) []string {
	switch program {
	case "sed":
		return []string{"-e", "-f", "--expression", "--file"}
	case "mkdir":
		return []string{"-m"}
	case "truncate":
		return []string{"-s"}
	case "touch":
		return []string{"-d", "-t", "-r"}
	}
	return nil
}
