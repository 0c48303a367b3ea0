package openspec

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/markdown"
	"dotclaude/store"
)

// Report is what an import brought, or would bring. What an earlier run brought only counts as Unchanged.
type Report struct {
	Specs        int `json:"specs"`
	Requirements int `json:"requirements"`
	Scenarios    int `json:"scenarios"`
	Open         int `json:"open_changes"`
	// Additions, Amendments and Removals are those of the open changes, as are the tasks.
	Additions  int `json:"additions"`
	Amendments int `json:"amendments"`
	Removals   int `json:"removals"`
	Tasks      int `json:"tasks"`
	Ticked     int `json:"ticked"`
	Archived   int `json:"archived_changes"`
	// Unchanged counts the specs and changes that were imported before.
	Unchanged int `json:"unchanged"`
	// Skipped is what was not carried over, and Notes what was carried over in another form or needs a look.
	Skipped []textfile.Fault `json:"not_carried_over"`
	Notes   []textfile.Fault `json:"notes"`
	DryRun  bool             `json:"dry_run"`
}

// plan is the files that an import is to write.
type plan struct {
	Report
	source
	root, verify string
	// next is the next free requirement number.
	next int64
	// living has the requirements of each living spec, by its capability in lower case.
	living map[string][]specfile.Requirement
	// earlier has the digest of each source that was imported before, and ids the change names in use, in lower case.
	earlier map[string]string
	ids     map[string]bool

	specs   []output
	changes []folder
}

type output struct {
	name string
	data []byte
}

// folder is a change's files. Its name is relative to changes/.
type folder struct {
	name  string
	files []output
}

func (p *plan) skip(file string, line int, format string, args ...any) {
	p.Skipped = append(p.Skipped, textfile.Fault{File: file, Line: line, Cause: fmt.Sprintf(format, args...)})
}

func (p *plan) note(file string, line int, format string, args ...any) {
	p.Notes = append(p.Notes, textfile.Fault{File: file, Line: line, Cause: fmt.Sprintf(format, args...)})
}

const markStart = "<!-- Imported from OpenSpec: "

// mark returns the line by which a later run knows that a source is imported, wherever its files have moved since.
func mark(origin, digest string) string {
	return markStart + strings.ReplaceAll(fmt.Sprintf("%+q", origin), "--", `-\x2d`) + " " + digest + " -->\n"
}

func (p *plan) readMark(text string) {
	var origin, digest string
	if _, rest, ok := strings.Cut(text, markStart); ok {
		if _, err := fmt.Sscanf(rest, "%q %s", &origin, &digest); err == nil {
			p.earlier[origin] = digest
		}
	}
}

// importedBefore reports whether an earlier run brought the source.
func (p *plan) importedBefore(origin, digest string) bool {
	old, before := p.earlier[origin]
	if before && old != digest {
		p.skip(origin, 0, "it has changed since it was imported, and the import was left as it is")
	} else if before {
		p.Unchanged++
	}
	return before
}

// survey reads what the project has already.
func (p *plan) survey(known []store.Change) {
	for _, capability := range specfile.Capabilities(p.root) {
		spec := specfile.ReadSpec(p.root, capability)
		p.readMark(spec.Text)
		p.addLiving(capability, spec.Text)
		p.next = max(p.next, specfile.Highest(spec.Requirements)+1)
	}
	for _, change := range known {
		p.ids[strings.ToLower(change.ID)] = true
	}
	for _, parent := range []string{"", "archive"} {
		for _, name := range history.Names(filepath.Join(p.root, project.ChangesDir, parent)) {
			folder := path.Join(parent, name)
			if files := specfile.ReadChange(p.root, folder, history.IDOf(folder)); specfile.ValidID(files.ID) {
				p.readMark(files.Texts[files.Spec.Digests["change.md"]])
				p.ids[strings.ToLower(files.ID)], p.next = true, max(p.next, specfile.Highest(files.Spec.Requirements)+1)
			}
		}
	}
}

func (p *plan) addLiving(capability, text string) {
	requirements := specfile.RequirementsIn(specfile.LivingFile(capability), text)
	for i := range requirements {
		requirements[i].Capability = capability
	}
	p.living[strings.ToLower(capability)] = requirements
}

// find returns the living requirement with the name, which is how OpenSpec identifies one.
func (p *plan) find(capability, name string) (specfile.Requirement, bool) {
	requirements := p.living[strings.ToLower(capability)]
	if i := slices.IndexFunc(requirements, func(r specfile.Requirement) bool { return r.Name == name }); i >= 0 {
		return requirements[i], true
	}
	return specfile.Requirement{}, false
}

func (p *plan) mint() int64 { p.next++; return p.next - 1 }

// gather sorts the source's files, and plans the specs before the changes that amend them.
func (p *plan) gather() error {
	files, err := p.list(".")
	if err != nil {
		return err
	}
	var open, archived []string
	var faults []error
	members := map[string][]string{}
	for _, file := range files {
		parts := strings.Split(file, "/")
		depth, list := 2, &open
		if strings.HasPrefix(file, "changes/archive/") {
			depth, list = 3, &archived
		}
		if capability, isSpec := capabilityOf("specs", file); isSpec {
			faults = append(faults, p.planSpec(file, capability))
		} else if parts[0] != "changes" || len(parts) <= depth {
			p.skip(file, 0, "%s", cmp.Or(map[string]string{
				"config.yaml": "its context and rules belong in CLAUDE.md or .claude/rules/", "project.md": "it belongs in CLAUDE.md",
			}[file], "it is neither a spec nor part of a change"))
		} else if origin := path.Join(parts[:depth]...); members[origin] == nil {
			*list, members[origin] = append(*list, origin), []string{file}
		} else {
			members[origin] = append(members[origin], file)
		}
	}
	// An open change keeps its name, where an archived one had it too.
	for _, origin := range append(open, archived...) {
		faults = append(faults, p.planChange(origin, members[origin]))
	}
	return p.refuse(faults)
}

// refuse gathers the faults in the source. Half an import would give the rest other numbers, so there is none.
func (p *plan) refuse(errs []error) error {
	var reasons []store.Refusal
	for _, err := range errs {
		if fault := textfile.AsFault(err); fault != nil {
			file := filepath.Join(p.dir, fault.File)
			if relative, err := filepath.Rel(p.root, file); err == nil && filepath.IsLocal(relative) {
				file = relative
			}
			reasons = append(reasons, store.RefusalAt("bad-file", file, fault.Line, fault.Cause, "mend the file, and import again; nothing was written"))
		} else if err != nil {
			return err
		}
	}
	return store.Refuse(reasons...)
}

func (p *plan) read(file, capability string) (*document, error) {
	text, err := p.text(file)
	if err != nil {
		return nil, err
	}
	return parse(file, capability, text)
}

func (p *plan) planSpec(file, capability string) error {
	doc, err := p.read(file, capability)
	if err != nil || p.importedBefore(file, specfile.Digest(doc.text)) {
		return err
	}
	if _, taken := p.living[strings.ToLower(capability)]; taken {
		p.skip(file, 0, "%s exists already; move it away or rename this spec's folder, and import again", specfile.LivingFile(capability))
		return nil
	}
	if "specs/"+capability+"/spec.md" != file {
		p.note(file, 0, "its capability is named %s", capability)
	}
	p.noteStrays(doc)
	names := map[string]bool{}
	text := specfile.Head("spec", "capability", capability) + "\n" + mark(file, specfile.Digest(doc.text)) + "\n" + doc.rewrite(func(b block) string {
		if p.Requirements, p.Scenarios = p.Requirements+1, p.Scenarios+len(b.scenarios); names[b.name] {
			p.note(file, b.line, "a second requirement is named %q; changes that name it amend the first", b.name)
		}
		names[b.name] = true
		return specfile.Heading(p.mint(), b.name) + doc.text[b.body:b.end]
	})
	p.addLiving(capability, text)
	p.Specs, p.specs = p.Specs+1, append(p.specs, output{specfile.LivingFile(capability), []byte(text)})
	return nil
}

func (p *plan) noteStrays(doc *document) {
	for _, stray := range doc.strays {
		if _, meant := requirementName(stray.Text); meant {
			p.skip(doc.file, stray.Line, "%q is kept as text only, since its heading is not `### Requirement: <name>`", stray.Text)
		} else {
			p.note(doc.file, stray.Line, "the heading %q ends the requirement above it; what follows is kept as text", stray.Text)
		}
	}
}

// rewrite returns the text with each block replaced. Front matter of its own becomes a code block, since a file has only one.
func (d *document) rewrite(replace func(block) string) string {
	var out strings.Builder
	done := 0
	if front := frontmatter.Parse(d.text); front.Start > 0 && (len(d.blocks) == 0 || d.blocks[0].start >= len(d.text)-len(front.Body)) {
		done = len(d.text) - len(front.Body)
		out.WriteString("```yaml\n" + strings.TrimRight(d.text[:done], "\n") + "\n```\n")
	}
	for _, b := range d.blocks {
		out.WriteString(d.text[done:b.start] + replace(b))
		done = b.end
	}
	return strings.TrimRight(out.String()+d.text[done:], "\n") + "\n"
}

// inert reports whether prose can stand in one of our files without being read as requirements, or hiding any.
func inert(text string) bool {
	outline := markdown.Scan(text)
	return outline.Unclosed == 0 && !strings.Contains("\n"+outline.Prose, "\n<<<<<<< ") &&
		!slices.ContainsFunc(outline.Headings, func(h markdown.Heading) bool { return strings.HasPrefix(strings.ToUpper(h.Text), "REQ-") })
}

// write puts the plan on disk. Each spec and each change appears whole or not at all, in the order in
// which they took their numbers, so a run that finishes an interrupted one gives the same result.
func (p *plan) write() error {
	if len(p.specs)+len(p.changes) == 0 {
		return nil
	}
	if err := project.Furnish(p.root); err != nil {
		return err
	}
	for _, spec := range p.specs {
		if err := textfile.Replace(filepath.Join(p.root, spec.name), spec.data); err != nil {
			return err
		}
	}
	building := filepath.Join(p.root, project.ChangesDir, ".importing")
	for _, change := range p.changes {
		if err := os.RemoveAll(building); err != nil {
			return err
		}
		for _, file := range change.files {
			if err := textfile.Replace(filepath.Join(building, file.name), file.data); err != nil {
				return err
			}
		}
		to := filepath.Join(p.root, project.ChangesDir, change.name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(to), 0o777), os.Rename(building, to)); err != nil {
			return err
		}
	}
	return nil
}
