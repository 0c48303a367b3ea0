package openspec

import (
	"path"
	"path/filepath"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// plan is the files that an import is to write.
type plan struct {
	Report
	source source
	// root is the checkout that they go into, and verify the command that each draft gets.
	root, verify string
	// nextNumber is the next free requirement number.
	nextNumber int64
	// living has the requirements of each living spec, by its capability in lower case.
	living map[string][]specfile.Requirement
	// keys has those of the living requirements that were compared so far, by number.
	keys map[int64]livingKeys
	// imported has the digest of each spec and change that an earlier run brought, by its path in the source.
	imported map[string]string
	// takenIDs has the change names in use, in lower case.
	takenIDs map[string]bool
	// defaultSchema is the one that the source's configuration names.
	defaultSchema string

	// specOrigins has the source's file behind each living spec that came from one, by its capability in lower case.
	specOrigins map[string]string
	// staleSpecs has the source's specs whose text is not that of a living spec.
	staleSpecs map[string]bool
	// cutShort has the heading at which a spec's requirement ends earlier than for OpenSpec.
	cutShort map[nameKey]string
	// past has what the archived changes did to each requirement, the oldest first.
	past map[nameKey][]pastEdit
	// arrivals has the first open change that brings each new name, and amendedBy the first that amends each number.
	arrivals  map[nameKey]arrival
	amendedBy map[int64]string
	// addedTexts has the first open change that adds each text.
	addedTexts map[textKey]arrival

	specs   []output
	changes []folder
	// faults are what is wrong with the source's files. With any, nothing is written.
	faults []store.Refusal
}

// output is a file to write.
type output struct {
	name string
	data []byte
}

// folder is a change's files. Its name is relative to changes/.
type folder struct {
	name  string
	files []output
}

func newPlan(root string, options Options) *plan {
	return &plan{
		Report:   Report{DryRun: options.DryRun, Skipped: []textfile.Fault{}, Notes: []textfile.Fault{}},
		source:   source{dir: options.Dir},
		root:     root,
		verify:   strings.TrimSpace(options.Verify),
		living:   map[string][]specfile.Requirement{},
		keys:     map[int64]livingKeys{},
		imported: map[string]string{},
		takenIDs: map[string]bool{},

		specOrigins: map[string]string{},
		staleSpecs:  map[string]bool{},
		cutShort:    map[nameKey]string{},
		past:        map[nameKey][]pastEdit{},
		arrivals:    map[nameKey]arrival{},
		amendedBy:   map[int64]string{},
		addedTexts:  map[textKey]arrival{},
	}
}

// readProject reads the specs, the changes and the earlier imports that the project has already.
func (p *plan) readProject(known []store.Change) {
	for _, capability := range specfile.Capabilities(p.root) {
		spec := specfile.ReadSpec(p.root, capability)
		p.readMark(spec.Text)
		p.addLiving(capability, spec.Text)
		p.reserveNumbers(spec.Requirements)
	}
	isCanceled := map[string]bool{}
	for _, change := range known {
		isCanceled[change.Folder] = change.In(store.StateCanceled)
		p.takenIDs[strings.ToLower(change.ID)] = true
	}
	for _, parent := range []string{"", "archive"} {
		for _, name := range history.Names(filepath.Join(p.root, project.ChangesDir, parent)) {
			folder := path.Join(parent, name)
			files := specfile.ReadChange(p.root, folder, ident.OfFolder(folder))
			if !ident.Valid(files.ID) {
				continue
			}
			text := files.Texts[files.Spec.Digests["change.md"]]
			p.readMark(text)
			if parent == "" && !isCanceled[folder] {
				p.readArrivals(files, text)
			}
			p.takenIDs[strings.ToLower(files.ID)] = true
			p.reserveNumbers(files.Spec.Requirements)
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

// findLiving returns the living requirement with the name, which is how OpenSpec identifies one.
// Failing that, it returns one whose name differs only in case or spacing.
func (p *plan) findLiving(capability, name string) (specfile.Requirement, bool) {
	requirements := p.living[strings.ToLower(capability)]
	if r, ok := lists.Find(requirements, func(r specfile.Requirement) bool { return r.Name == name }); ok {
		return r, true
	}
	folded := foldName(name)
	return lists.Find(requirements, func(r specfile.Requirement) bool { return foldName(r.Name) == folded })
}

// findAlike returns a living requirement whose name a reader would take for that of the key.
func (p *plan) findAlike(key nameKey) (specfile.Requirement, bool) {
	return lists.Find(p.living[key.capability], func(r specfile.Requirement) bool {
		return p.keysOf(r).name == key
	})
}

// reserveNumbers makes newNumber go on above the requirements.
func (p *plan) reserveNumbers(requirements []store.Requirement) {
	p.nextNumber = max(p.nextNumber, specfile.Highest(requirements)+1)
}

func (p *plan) newNumber() int64 {
	number := p.nextNumber
	p.nextNumber++
	return number
}

// readSource plans the specs, and then the changes that amend them. It refuses with every fault in the source's files:
// half an import would give the rest other numbers, so there is none.
func (p *plan) readSource() error {
	files, folders, err := p.source.list()
	if err != nil {
		return err
	}
	p.defaultSchema = p.source.readDefaultSchema()
	var openChanges, archivedChanges []string
	filesOf := map[string][]string{}
	for _, file := range files {
		if capability, isSpec := capabilityOf("specs", file); isSpec {
			err := p.planSpec(file, capability)
			if err := p.collectFault(err); err != nil {
				return err
			}
			continue
		}
		origin, inChange := changeFolderOf(file)
		if !inChange {
			p.skip(file, 0, "%s", whyNotImported(file))
			continue
		}
		if filesOf[origin] == nil {
			if isArchived(origin) {
				archivedChanges = append(archivedChanges, origin)
			} else {
				openChanges = append(openChanges, origin)
			}
		}
		filesOf[origin] = append(filesOf[origin], file)
	}
	for _, folder := range folders {
		origin, isChange := changeFolderOf(folder + "/")
		if isChange && origin == folder && filesOf[origin] == nil {
			p.skip(folder, 0, "the change has no file")
		}
	}
	for _, origin := range archivedChanges {
		p.readPast(origin, filesOf[origin])
	}
	// The open changes go first, so that one keeps its name where an archived one had it too.
	for _, origins := range [][]string{openChanges, archivedChanges} {
		if err := p.planChanges(origins, filesOf); err != nil {
			return err
		}
	}
	return store.Refuse(p.faults...)
}

func (p *plan) planChanges(origins []string, filesOf map[string][]string) error {
	var changes []*change
	for _, origin := range origins {
		c, err := p.planChange(origin, filesOf[origin])
		if err := p.collectFault(err); err != nil {
			return err
		}
		if c != nil {
			changes = append(changes, c)
		}
	}
	for _, c := range changes {
		c.finish()
	}
	return nil
}

func whyNotImported(file string) string {
	switch {
	case file == "config.yaml" || file == "config.yml":
		return "its context and rules belong in CLAUDE.md or .claude/rules/"
	case file == "project.md":
		return "it belongs in CLAUDE.md"
	case isHidden(file):
		return "it is hidden, so OpenSpec does not read it"
	case strings.HasPrefix(file, "specs/"):
		return "OpenSpec reads a spec only from specs/<capability>/spec.md, and follows no link to a folder"
	}
	return "it is neither a spec nor part of a change"
}

// collectFault adds an error to the faults if it lies in a file of the source. It returns any other error.
func (p *plan) collectFault(err error) error {
	fault := textfile.AsFault(err)
	if fault == nil {
		return err
	}
	file := filepath.Join(p.source.dir, fault.File)
	if relative, err := filepath.Rel(p.root, file); err == nil && filepath.IsLocal(relative) {
		file = relative
	}
	const fix = "mend the file, and import again; nothing was written"
	p.faults = append(p.faults, store.CodeBadFile.At(file, fault.Line, fault.Cause, fix))
	return nil
}
