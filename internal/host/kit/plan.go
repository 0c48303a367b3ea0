package kit

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonedit"
	"dotclaude/internal/text/jsonline"
)

// state is how a file or an entry stands to what is wanted, and to what was installed.
type state int

const (
	// current is as wanted, which may be absent.
	current state = iota
	missing
	// stale is as an install left it, and no longer what is wanted.
	stale
	// edited was installed, and the user has changed it since.
	edited
	// foreign is the user's own, under our name.
	foreign
)

// judge takes the value that is there, the one that was installed and the one that is wanted. "" is none.
func judge(there, installed, wanted string, equal func(a, b string) bool) state {
	switch {
	case there == "" && wanted == "", there != "" && equal(there, wanted):
		return current
	case there == "":
		return missing
	case installed == "":
		return foreign
	case equal(there, installed):
		return stale
	}
	return edited
}

// plan is the way from what is in a host's folder to what is wanted. Making it writes nothing.
type plan struct {
	folder    string
	old, next record
	changes   []change
	// found names the files and entries in each state.
	found map[state][]string
	// kept has the files and entries that the user has edited.
	kept []keptText
}

// keptText is the text of a file, or the JSON of an entry.
type keptText struct{ name, text string }

func makePlan(folder string, old record, wanted Contents) (*plan, error) {
	p := &plan{folder: folder, old: old, next: newRecord(), found: map[state][]string{}}
	if err := p.planFiles(wanted.Files); err != nil {
		return nil, err
	}
	formats := map[string]Format{}
	for _, entry := range slices.Concat(old.Entries, wanted.Entries) {
		formats[entry.File] = entry.Format
	}
	for _, name := range slices.Sorted(maps.Keys(formats)) {
		if err := p.planSettings(name, formats[name], wanted.Entries); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *plan) planFiles(wanted map[string]string) error {
	names := slices.AppendSeq(slices.Collect(maps.Keys(wanted)), maps.Keys(p.old.Files))
	slices.Sort(names) // a SKILL.md comes before the lower-case names beside it
	var kept []string  // the folders of skills that the user wrote or edited
	for _, name := range slices.Compact(names) {
		file, err := readContent(filepath.Join(p.folder, name))
		if err != nil {
			return err
		}
		text, isWanted := wanted[name]
		want := content{data: []byte(text), exists: isWanted}
		found := judge(file.digest(), p.old.Files[name], want.digest(), func(a, b string) bool { return a == b })
		// The rest of a skill stays with its text, and none is added to a skill of the user's.
		follows := slices.ContainsFunc(kept, func(folder string) bool { return strings.HasPrefix(name, folder) })
		if !follows {
			p.found[found] = append(p.found[found], name)
		}
		if found == edited && path.Ext(name) != ".md" { // prose starts no program
			p.kept = append(p.kept, keptText{name, string(file.data)})
		}
		if follows || found == edited || found == foreign {
			if path.Base(name) == skillFile {
				kept = append(kept, path.Dir(name)+"/")
			}
			if installed := p.old.Files[name]; installed != "" {
				p.next.Files[name] = installed
			}
			continue
		}
		if isWanted {
			p.next.Files[name] = want.digest()
		}
		p.change(name, file, want)
	}
	return nil
}

func (p *plan) planSettings(name string, format Format, wanted []Entry) error {
	file, err := readContent(filepath.Join(p.folder, name))
	if err != nil {
		return err
	}
	was := p.old.Origins[name]
	if was == nil {
		was = &origin{}
	}
	// A file that the user has since moved behind a link is no longer ours to delete.
	if _, err := os.Readlink(filepath.Join(p.folder, name)); err == nil {
		was.Absent = false
	}
	document, err := parseSettings(filepath.Join(p.folder, name), format, file, was)
	if err != nil {
		return err
	}
	var seen []Entry
	for _, entry := range slices.Concat(wanted, p.old.Entries) {
		if entry.File != name || slices.ContainsFunc(seen, entry.samePlace) {
			continue
		}
		seen = append(seen, entry)
		if err := p.planEntry(document, entry, wanted); err != nil {
			return err
		}
	}
	p.next.Origins[name] = was
	after, err := document.finish()
	p.change(name, file, after)
	return err
}

func (p *plan) planEntry(document settings, entry Entry, wanted []Entry) error {
	if err := document.check(entry); err != nil {
		return err
	}
	old, isInstalled := lists.Find(p.old.Entries, entry.samePlace)
	want, isWanted := lists.Find(wanted, entry.samePlace)
	found := judge(document.get(entry), old.json(), want.json(), jsonedit.Equal)
	if found == stale && document.losesComment(entry) {
		found = edited
	}
	name := fmt.Sprintf("%s in %s", strings.Join(entry.Path, "."), entry.File)
	p.found[found] = append(p.found[found], name)
	if found == edited {
		p.kept = append(p.kept, keptText{name, document.get(entry)})
	}
	if found == edited || found == foreign {
		if isInstalled {
			p.next.Entries = append(p.next.Entries, old)
		}
		return nil
	}
	if isWanted {
		p.next.Entries = append(p.next.Entries, want)
	}
	switch {
	case found == current:
		return nil
	case isWanted:
		return document.put(want)
	}
	return document.drop(entry)
}

func (e Entry) samePlace(other Entry) bool {
	return e.File == other.File && slices.Equal(e.Path, other.Path) && e.Mark == other.Mark
}

// json returns the value, or "" for the zero Entry.
func (e Entry) json() string {
	if e.Value == nil {
		return ""
	}
	return jsonline.String(e.Value)
}

func (p *plan) change(name string, before, after content) {
	if before.digest() != after.digest() {
		p.changes = append(p.changes, change{path: filepath.Join(p.folder, name), before: before, after: after})
	}
}
