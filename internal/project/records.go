package project

import (
	"path"
	"slices"
	"strings"
)

// IsCode reports whether a path, relative to a checkout, is outside Dir, and so none of the workflow's own files.
func IsCode(file string) bool { return !strings.HasPrefix(file, Dir+"/") }

// IsLocal reports whether a path, relative to a checkout, is one of the files in Dir that belong to one clone.
func IsLocal(file string) bool {
	below, inside := strings.CutPrefix(file, Dir+"/")
	top, _, _ := strings.Cut(below, "/")
	return inside && slices.ContainsFunc(localPatterns(), func(pattern string) bool {
		name := top
		if anywhere, found := strings.CutPrefix(pattern, "**/"); found {
			pattern, name = anywhere, path.Base(below)
		}
		matches, _ := path.Match(strings.TrimSuffix(pattern, "/"), name) // the patterns are well-formed
		return matches
	})
}

// IsRecord reports whether a path, relative to a checkout, is a file in Dir that dotclaude reads or writes and that
// belongs in git. Other files there may be an editor's leavings, or secrets.
func IsRecord(file string) bool {
	if IsCode(file) || IsLocal(file) {
		return false
	}
	name := path.Base(file)
	if strings.HasPrefix(name, ".") {
		return file == Dir+"/.gitignore" || file == Dir+"/.gitattributes"
	}
	if strings.HasPrefix(file, SkillArchiveDir+"/") {
		return path.Ext(name) == ".md"
	}
	isText := slices.Contains([]string{".md", ".yaml", ".jsonl"}, path.Ext(name))
	return file == ConfigFile || (isText && strings.HasPrefix(file, SpecDir+"/"))
}

// IsFormatterSetting reports whether a path is one of the files that turn formatters off in Dir. They are worth
// sharing, but no history is lost while git ignores them.
func IsFormatterSetting(file string) bool {
	return slices.ContainsFunc(formatterFiles(), func(f formatterFile) bool { return f.path() == file })
}

// IsShared reports whether a path is a living spec, living proofs or a journal: a file that branches meet in.
func IsShared(file string) bool {
	endings := map[string]string{SpecsDir: ".md", ProofsDir: ".yaml", JournalDir: ".jsonl"}
	ending, found := endings[path.Dir(file)]
	return found && path.Ext(file) == ending
}
