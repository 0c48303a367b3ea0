package board

import (
	"os"
	"path/filepath"
	"strconv"

	"dotclaude/internal/agent/usage"
	"dotclaude/internal/checkout"
	"dotclaude/internal/project"
	"dotclaude/internal/runner/presence"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/store"
)

// The methods in this file name the sources of a page. None of them may keep the store, which closes with the request.

// watchProject is for every page: the store, the settings, git's refs and indexes, and our notes in the git folder.
func (l loader) watchProject() {
	p := l.ws.Project
	storeFile := p.Path(project.StoreFile)
	l.sources.addFiles(itself, storeFile, storeFile+"-wal", p.Path(project.ConfigFile))
	l.sources.addFiles(itself, p.Path(project.ChangesDir), p.Path(project.JournalDir), p.Path(project.SpecsDir))
	git := p.Here.CommonDir
	l.sources.addFiles(entries, git, p.Private(""))
	l.sources.addFiles(everything, filepath.Join(git, "refs"))
	l.sources.addFiles(entries+1, filepath.Join(git, "worktrees"))
}

// watchSpecs is for a page that reads every living spec.
func (l loader) watchSpecs() {
	l.sources.addFiles(entries, l.ws.Project.Path(project.SpecsDir), l.ws.Project.Path(project.ProofsDir))
}

func (l loader) watchSpec(capability string) {
	l.sources.addFiles(itself, l.ws.Project.Path(specfile.LivingFile(capability)))
	l.sources.addFiles(entries, l.ws.Project.Path(project.ProofsDir))
}

// watchTexts is for a page that reads the living specs and the files of every open change.
func (l loader) watchTexts() {
	l.watchSpecs()
	dir := l.ws.Project.Path(project.ChangesDir)
	folders, _ := os.ReadDir(dir) // a project may have none
	for _, folder := range folders {
		depth := everything
		if folder.Name() == "archive" {
			depth = itself
		}
		l.sources.addFiles(depth, filepath.Join(dir, folder.Name()))
	}
}

// watchChange is for a page that shows a change's files, or a step of it.
func (l loader) watchChange(change store.Change) {
	home := l.ws.Project.Home(change)
	l.sources.addFiles(everything, filepath.Join(home, project.ChangesDir, change.Folder))
	l.sources.addFiles(itself, filepath.Join(home, workspace.JournalFile(change)))
}

// watchWork notices that a verify or a merge of a package starts or is killed, which the store does not show.
func (l loader) watchWork(packages ...store.Package) {
	p := l.ws.Project
	for _, pkg := range packages {
		if pkg.In(store.StateDoing, store.StateVerified, store.StateApproved) {
			l.sources.addProbe(func() string {
				move, _ := checkout.RunningMove(p, pkg)
				return string(move)
			})
		}
	}
}

// watchRunner notices that a runner is killed. A new one shows by its note.
func (l loader) watchRunner(change store.Change) {
	p := l.ws.Project
	l.sources.addProbe(func() string { return strconv.FormatBool(presence.Alive(p, change)) })
}

func (l loader) watchCap() {
	getenv := l.ws.Project.Getenv
	l.sources.addProbe(func() string { return getenv(usage.CapVariable) })
}
