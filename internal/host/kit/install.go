package kit

import (
	"fmt"
	"path/filepath"
	"slices"
)

// Result is what an install or a removal did.
type Result struct {
	Host    string `json:"host"`
	Folder  string `json:"folder"`
	Removed bool   `json:"removed"`
	// Changed has the files that were written or deleted.
	Changed  []string `json:"changed"`
	Warnings []string `json:"warnings"`
	// Next is what the user does now.
	Next []string `json:"next"`
}

// Install gives the host its Contents, and takes out what an earlier install wrote beyond them. It keeps all that the
// user wrote or changed. If it fails, it has changed nothing.
func (h Host) Install(getenv func(string) string) (Result, error) {
	folder, err := h.locate(getenv)
	if err != nil {
		return Result{}, err
	}
	program, onPath, err := findProgram(getenv)
	if err != nil {
		return Result{}, err
	}
	source, err := h.source(folder, program)
	if err != nil {
		return Result{}, err
	}
	p, err := planFrom(folder, h.Contents(source))
	if err != nil {
		return Result{}, err
	}
	p.next.Program = program
	p.next.Folders = slices.Concat(p.old.Folders, missingFolders(folder, p.changes))
	slices.Sort(p.next.Folders)
	p.next.Folders = slices.Compact(p.next.Folders)
	result, err := h.carryOut(p, content{data: p.next.bytes(), exists: true})
	if err != nil {
		return Result{}, err
	}
	findings := slices.Concat(h.keptFindings(p), h.goneFindings(p, source, getenv), h.programFindings(program, getenv))
	for _, found := range findings {
		result.Warnings = append(result.Warnings, found.Message+"; "+found.Fix)
	}
	if !onPath {
		result.Warnings = append(result.Warnings,
			program+" is not on the PATH, and the skills call dotclaude by name; put it there, and install again")
	}
	for _, found := range h.pending(source) {
		result.Next = append(result.Next, found.Message+": "+found.Fix+".")
	}
	const start = "In a new session of %s, type %s <change>, or %s <what to change>."
	result.Next = append(result.Next, fmt.Sprintf(start, h.Title, h.Dialect.Skill("specify"), h.Dialect.Skill("quick")))
	return result, nil
}

// Remove undoes each Install, but keeps what the user has changed since. If it fails, it has changed nothing.
func (h Host) Remove(getenv func(string) string) (Result, error) {
	folder, err := h.locate(getenv)
	if err != nil {
		return Result{}, err
	}
	p, err := planFrom(folder, Contents{})
	if err != nil {
		return Result{}, err
	}
	p.next.Folders = p.old.Folders
	result, err := h.carryOut(p, content{})
	result.Removed = true
	for _, name := range p.found[edited] {
		result.Warnings = append(result.Warnings, "kept "+name+", which was changed after the install")
	}
	return result, err
}

func planFrom(folder string, wanted Contents) (*plan, error) {
	old, _, err := readRecord(folder)
	if err != nil {
		return nil, err
	}
	return makePlan(folder, old, wanted)
}

// carryOut writes the record last. After a kill, the next run finds the files that are done to be as it wants them.
func (h Host) carryOut(p *plan, nextRecord content) (Result, error) {
	result := Result{Host: h.Name, Folder: p.folder, Changed: []string{}, Warnings: []string{}, Next: []string{}}
	oldRecord, err := readContent(filepath.Join(p.folder, recordFile))
	if err != nil {
		return Result{}, err
	}
	p.change(recordFile, oldRecord, nextRecord)
	for _, c := range p.changes {
		result.Changed = append(result.Changed, c.path)
	}
	err = apply(p.changes)
	removeEmpty(p.folder, p.next.Folders)
	return result, err
}
