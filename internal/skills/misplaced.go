package skills

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
)

// The search for misplaced skills is bounded, since a folder of skills may also hold a cloned repository.
const (
	maxMisplacedDepth   = 4
	maxMisplacedFolders = 500
)

// findMisplaced returns a fault for each file that was meant as a skill, at or below an entry of a folder of skills
// that is no skill itself.
func findMisplaced(entry string) []*textfile.Fault {
	skillsDir := filepath.Dir(entry)
	var faults []*textfile.Fault
	misplaced := func(file, what, folder string) {
		cause := "is not found as a skill, because it is " + what + "; " +
			"move it to " + filepath.Join(filepath.Base(skillsDir), folder, FileName)
		faults = append(faults, &textfile.Fault{File: file, Line: 1, Cause: cause})
	}
	if !textfile.IsDir(entry) {
		if isSkillFile(entry) {
			misplaced(entry, "a loose file", "<name>")
		} else if looksLikeSkill(entry) {
			misplaced(entry, "a loose file", strings.TrimSuffix(filepath.Base(entry), filepath.Ext(entry)))
		}
		return faults
	}

	level := []string{entry}
	budget := maxMisplacedFolders
	for depth := range maxMisplacedDepth {
		var next []string
		for _, dir := range level[:min(len(level), budget)] {
			budget--
			files, folders := listFolder(dir)
			// What lies beside and below a skill's file is the skill's own.
			if file, ok := lists.Find(files, isSkillFile); ok {
				misplaced(file, "too deep", filepath.Base(dir))
				continue
			}
			for _, file := range files {
				if depth == 0 && looksLikeSkill(file) {
					misplaced(file, "not named "+FileName, "<name>")
				}
			}
			next = append(next, folders...)
		}
		level = next
	}
	return faults
}

// listFolder returns the paths in a folder that may be or hold a skill. Symlinks are followed.
func listFolder(dir string) (files, folders []string) {
	entries, _ := os.ReadDir(dir) // one that cannot be read shows no misplaced skill
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."), entry.Name() == "node_modules":
		case entry.IsDir(), entry.Type() == fs.ModeSymlink && textfile.IsDir(path):
			folders = append(folders, path)
		default:
			files = append(files, path)
		}
	}
	return files, folders
}

// isSkillFile reports whether the file has the name of a skill's file, or a common misspelling of it.
func isSkillFile(path string) bool {
	return strings.EqualFold(strings.TrimSuffix(filepath.Base(path), ".txt"), FileName)
}

// looksLikeSkill reports whether a file is Markdown with a skill's front matter, and no README.
func looksLikeSkill(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	if filepath.Ext(name) != ".md" || strings.HasPrefix(name, "readme") {
		return false
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // opening a named pipe would block
		return false
	}
	text, err := textfile.Read(path, SizeLimit)
	if err != nil {
		return false
	}
	doc := frontmatter.Parse(text)
	// A page of a documentation site has a description too, but a title in place of a name.
	isPage := doc.Field("title").Text() != "" && doc.Field("name").Text() == ""
	return doc.Field("description").Text() != "" && !isPage
}
