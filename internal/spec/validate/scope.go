package validate

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/natural"
	"dotclaude/store"
)

// A check since a base reports only what is new. A change whose files are as they were has the findings that it had,
// unless it shares a name, an event, a requirement's number or text, or a capability with a file that differs. So both
// sides leave the others out. What their absence causes is the same on both sides, and cancels out too.

// scope is the part of one side that is checked. nil stands for all of it.
type scope struct {
	// names has the changes, in lower case.
	names  map[string]bool
	living specfile.Living
}

// narrow exports to dir what the branch may bear on, and returns the scope of each side. If it cannot tell, it returns
// an error, and all has to be checked.
func narrow(ctx context.Context, root, base, dir string, edits []git.Edit) (before, now *scope, _ error) {
	// This makes much garbage and keeps little.
	defer debug.SetGCPercent(debug.SetGCPercent(300))
	living := make(chan specfile.Living, 1)
	go func() { living <- specfile.ReadLiving(root) }()
	repository := git.In(root)
	objects, err := repository.RegularFiles(ctx, base, project.SpecDir, project.ConfigFile)
	if err != nil {
		return nil, nil, err
	}
	files, err := survey(root, objects, project.SpecDir, project.ConfigFile)
	if err != nil {
		return nil, nil, err
	}
	differing := maps.Clone(objects)
	for _, file := range files {
		if !file.changed {
			delete(differing, file.path)
		}
	}
	earlier, err := skimBase(ctx, repository, dir, differing)
	if err != nil {
		return nil, nil, err
	}
	files = append(files, earlier...)
	for _, edit := range edits {
		// To git, a new mode is an edit too, and so touches a change.
		files = append(files, skimmed{path: edit.Path, changed: true})
	}
	for i := range files {
		files[i].owner, files[i].owned = ownerOf(files[i].path)
	}
	names, err := affected(files)
	if err != nil {
		return nil, nil, err
	}
	maps.DeleteFunc(objects, func(name, _ string) bool {
		owner, owned := ownerOf(name)
		return differing[name] != "" || isLiving(name) || (owned && !names[owner])
	})
	if err := repository.ExportFiles(ctx, dir, objects); err != nil {
		return nil, nil, err
	}
	now = &scope{names: names, living: <-living}
	before = &scope{names: names}
	before.living, err = livingBefore(now.living, specfile.ReadLiving(dir), files)
	return before, now, err
}

// skimBase exports and skims the base's versions of the files that differ.
func skimBase(ctx context.Context, repository git.Git, dir string, objects map[string]string) ([]skimmed, error) {
	if err := repository.ExportFiles(ctx, dir, objects); err != nil {
		return nil, err
	}
	var files []skimmed
	for name := range objects {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		file, err := skim(name, string(data))
		if err != nil {
			return nil, err
		}
		file.changed = true
		files = append(files, file)
	}
	return files, nil
}

// livingBefore puts the base's living specs together from those that differ, and the checkout's others.
func livingBefore(now, differing specfile.Living, files []skimmed) (specfile.Living, error) {
	changed := map[string]bool{}
	for _, file := range files {
		if file.changed {
			changed[file.path] = true
		}
	}
	before := differing
	before.Capabilities = append(before.Capabilities,
		lists.Filter(now.Capabilities, func(name string) bool { return !changed[specfile.LivingFile(name)] })...)
	slices.SortFunc(before.Capabilities, natural.Compare)
	distinct := map[string]bool{}
	for _, name := range before.Capabilities {
		distinct[strings.ToLower(name)] = true
	}
	// A fault in one living spec bears on every open change. Two names that differ only in case are such a fault.
	if len(now.Faults)+len(differing.Faults) > 0 || len(distinct) < len(before.Capabilities) {
		return before, errUnusual
	}
	byFile := map[string][]store.Requirement{}
	unchanged := lists.Filter(now.Requirements, func(r store.Requirement) bool { return !changed[r.File] })
	for _, r := range append(unchanged, differing.Requirements...) {
		byFile[r.File] = append(byFile[r.File], r)
	}
	before.Requirements = make([]store.Requirement, 0, len(now.Requirements))
	for _, name := range before.Capabilities {
		before.Requirements = append(before.Requirements, byFile[specfile.LivingFile(name)]...)
	}
	before.Highest = specfile.Highest(before.Requirements)
	return before, nil
}

func isLiving(file string) bool { return strings.HasPrefix(file, project.SpecsDir+"/") }

// ownerOf returns the name, in lower case, under which a journal or a file in changes/ belongs to a change.
func ownerOf(file string) (name string, owned bool) {
	if rest, found := strings.CutPrefix(file, project.JournalDir+"/"); found {
		first, _, _ := strings.Cut(rest, "/")
		return strings.ToLower(journal.NameOf(first)), true
	}
	rest, found := strings.CutPrefix(file, project.ChangesDir+"/")
	rest, archived := strings.CutPrefix(rest, "archive/")
	folder, _, _ := strings.Cut(rest, "/")
	if archived {
		folder = "archive/" + folder
	}
	return strings.ToLower(ident.OfFolder(folder)), found
}

func capabilityOf(file string) string {
	return strings.ToLower(strings.TrimSuffix(path.Base(file), ".md"))
}

// affected returns the names of the changes whose findings may differ between the two sides.
func affected(files []skimmed) (map[string]bool, error) {
	groups := groupNames(files)
	changed, journaled := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		if file.changed && file.owned {
			changed[groups.of(file.owner)] = true
		}
		if len(file.events) > 0 && strings.HasPrefix(file.path, project.JournalDir) {
			journaled[groups.of(file.owner)] = true
		}
	}
	r := reach{numbers: map[int64]bool{}, digests: map[string]bool{}, capabilities: map[string]bool{}}
	for _, file := range files {
		if !file.changed && (!file.owned || !changed[groups.of(file.owner)]) {
			continue
		}
		if file.vague || file.path == project.ConfigFile {
			return nil, errUnusual
		}
		r.add(file)
	}
	wanted := changed
	for capability := range r.capabilities {
		wanted[groups.of(capability)] = true // a change's own name is its default capability
	}
	for _, file := range files {
		group := groups.of(file.owner)
		// A change without a journal does not spell out its events, and a folder whose name is no id is always named.
		if file.owned && (file.vague || !journaled[group] || !ident.Valid(file.owner) || r.meets(file)) {
			wanted[group] = true
		}
	}
	names := map[string]bool{}
	for name := range groups {
		names[name] = wanted[groups.of(name)]
	}
	return names, nil
}

// reach is what the files that differ, and the rest of their changes, can have in common with other changes.
type reach struct {
	numbers map[int64]bool
	// digests matter since a store keeps a text once, and a finding may quote what only another change has.
	digests      map[string]bool
	capabilities map[string]bool
}

func (r reach) add(file skimmed) {
	for _, number := range file.numbers {
		r.numbers[number] = true
	}
	for _, digest := range file.digests {
		r.digests[digest] = true
	}
	if isLiving(file.path) {
		r.capabilities[capabilityOf(file.path)] = true
	}
}

func (r reach) meets(file skimmed) bool {
	return slices.ContainsFunc(file.numbers, func(number int64) bool { return r.numbers[number] }) ||
		slices.ContainsFunc(file.digests, func(digest string) bool { return r.digests[digest] }) ||
		(len(r.capabilities) > 0 && r.capabilities[capabilityOf(file.path)])
}

// nameGroups joins the names that may be those of one change. Each name leads to another of its group, and the last
// to itself.
type nameGroups map[string]string

// groupNames joins the name of each log with those in its events, and with that of any log that has one of its events.
func groupNames(files []skimmed) nameGroups {
	groups := nameGroups{}
	owners := map[string]string{}
	for _, file := range files {
		if !file.owned {
			continue
		}
		groups.join(file.owner, file.owner)
		for _, name := range file.names {
			groups.join(file.owner, name)
		}
		for _, id := range file.events {
			if other, taken := owners[id]; taken {
				groups.join(file.owner, other)
			} else {
				owners[id] = file.owner
			}
		}
	}
	return groups
}

func (g nameGroups) of(name string) string {
	for {
		next, known := g[name]
		if !known || next == name {
			return name
		}
		name = next
	}
}

func (g nameGroups) join(first, second string) {
	first, second = g.of(first), g.of(second)
	g[first], g[second] = second, second
}
