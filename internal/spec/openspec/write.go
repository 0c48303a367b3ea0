package openspec

import (
	"os"
	"path/filepath"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
)

// write puts the plan on disk. Each spec and each change appears whole or not at all, in the order in
// which they took their numbers, so a run that finishes an interrupted one gives the same result.
func (p *plan) write() error {
	if len(p.specs) == 0 && len(p.changes) == 0 {
		return nil
	}
	if err := project.WriteGitFiles(p.root); err != nil {
		return err
	}
	if err := writeFiles(p.root, p.specs); err != nil {
		return err
	}
	for _, change := range p.changes {
		if err := p.writeChange(change); err != nil {
			return err
		}
	}
	return nil
}

// writeChange builds the folder under another name, and then renames it.
func (p *plan) writeChange(change folder) error {
	building := filepath.Join(p.root, project.ChangesDir, ".importing")
	if err := os.RemoveAll(building); err != nil {
		return err
	}
	if err := writeFiles(building, change.files); err != nil {
		return err
	}
	target := filepath.Join(p.root, project.ChangesDir, change.name)
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	return os.Rename(building, target)
}

func writeFiles(dir string, files []output) error {
	for _, file := range files {
		if err := textfile.Replace(filepath.Join(dir, file.name), file.data); err != nil {
			return err
		}
	}
	return nil
}
