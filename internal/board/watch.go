package board

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"dotclaude/internal/agent/usage"
	"dotclaude/internal/checkout"
	"dotclaude/internal/project"
	"dotclaude/internal/runner/presence"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// The methods in this file name the sources of a page. None of them may keep the store, which closes with the request.

// watchRoute names what is known from the address alone. The loaders add the changes that they come across.
func (l loader) watchRoute(req *http.Request) {
	l.watchCheckout()
	switch req.Pattern {
	case "/specs":
		// Agents at work are not to make the dearest page render. Of the store it shows only which evidence is weak.
		// That changes with an archive or a sync, which write files too, and otherwise seldom.
		l.watchSpecs()
		return
	case "/specs/{capability}":
		l.sources.addFiles(itself, l.ws.Project.Path(specfile.LivingFile(req.PathValue("capability"))))
		l.sources.addFiles(entries, l.ws.Project.Path(project.ProofsDir))
	case "/{$}", "/changes/{change}", "/changes/{change}/{package}", "/runs/{change}":
		// For the state of requirements, and for steps: a gate compares a change with the living specs.
		l.watchSpecs()
	case "/requirements/{id}", "/search":
		l.watchTexts()
	}
	l.watchStore()
	l.watchBranches()
}

// watchCheckout is for every page: the settings, the main checkout's HEAD, and our notes in the git folder, such as
// that of the last check.
func (l loader) watchCheckout() {
	p := l.ws.Project
	l.sources.addFiles(itself, p.Path(project.ConfigFile), p.Path(project.SpecsDir), p.Private(""))
	// Not all of git's folder: reading a step can touch its objects.
	for _, name := range []string{"HEAD", "logs/HEAD", "MERGE_HEAD", "index", "config"} {
		l.sources.addFiles(itself, filepath.Join(p.Here.CommonDir, name))
	}
	notes, _ := os.ReadDir(p.Private("")) // a project may have none
	for _, note := range notes {
		if !note.IsDir() {
			l.sources.addFiles(itself, p.Private(note.Name()))
		}
	}
}

// watchStore takes in what comes and goes beside the store: changes, journals, and the notes and logs of runners.
func (l loader) watchStore() {
	p := l.ws.Project
	file := p.Path(project.StoreFile)
	l.sources.addFiles(itself, file, file+"-wal", p.Path(project.ChangesDir), p.Path(project.JournalDir))
	l.sources.addFiles(itself, presence.Folder(p), p.AgentLogs())
}

// watchBranches notices a commit anywhere, each worktree's HEAD and index, and that its folder is deleted.
func (l loader) watchBranches() {
	git := l.ws.Project.Here.CommonDir
	for _, name := range []string{"refs", "packed-refs", "reftable", "worktrees"} {
		l.sources.addFiles(everything, filepath.Join(git, name))
	}
	worktrees, _ := os.ReadDir(filepath.Join(git, "worktrees")) // a repository may have none
	for _, worktree := range worktrees {
		entry := filepath.Join(git, "worktrees", worktree.Name())
		text, err := textfile.ReadFile(filepath.Join(entry, "gitdir"))
		if err != nil {
			continue
		}
		// That names the worktree's own .git file, which goes with its folder.
		link := strings.TrimSuffix(string(text), "\n")
		if !filepath.IsAbs(link) {
			link = filepath.Join(entry, link)
		}
		l.sources.addFiles(itself, link)
	}
}

// watchSpecs is for a page that may read any living spec, and its proofs.
func (l loader) watchSpecs() {
	l.sources.addFiles(entries, l.ws.Project.Path(project.SpecsDir), l.ws.Project.Path(project.ProofsDir))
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
