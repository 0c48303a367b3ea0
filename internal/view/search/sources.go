package search

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"

	"github.com/tidwall/gjson"

	"dotclaude/internal/flow"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/view/search/db"
	"dotclaude/store"
	storedb "dotclaude/store/db"
)

type document = db.DocumentInsertParams

// source is a change or a living spec. It is read only when its stamp is not the one in the index.
type source struct {
	name, stamp string
	read        func() ([]document, error)
}

// unreadable is a source that the search goes on without. It stays out of the index, so each search names it.
type unreadable struct{ textfile.Fault }

func sources(ctx context.Context, f *flow.Flow) ([]source, error) {
	changes, err := f.Store.Changes(ctx)
	if err != nil {
		return nil, err
	}
	events := map[int64]int64{}
	err = f.Store.View(ctx, func(q *storedb.Queries) error {
		rows, err := q.ChangeEventCounts(ctx)
		for _, row := range rows {
			events[row.Change] = row.Count
		}
		return err
	})
	all := livingSources(f.Project)
	for _, change := range changes {
		stamp := fmt.Sprintf("%s %s %s %s %d", change.ID, change.Folder, change.State, change.Touched, events[change.Key])
		var drafted []store.Requirement
		if change.State == store.Draft {
			// No gate has stored a draft's text yet.
			spec := specfile.ReadChange(f.Project.Home(change), change.Folder, change.ID).Spec
			drafted, stamp = spec.Requirements, fmt.Sprint(stamp, spec.Digests)
		}
		all = append(all, source{"change " + change.Origin, stamp, func() ([]document, error) { return readChange(ctx, f, change, drafted) }})
	}
	return all, err
}

// livingSources follows the files, which a pull or an editor changes with no move.
func livingSources(p *project.Project) []source {
	var all []source
	for _, capability := range specfile.Capabilities(p.Main) {
		info, err := os.Stat(p.Path(specfile.LivingFile(capability)))
		if err != nil {
			continue
		}
		all = append(all, source{"spec " + capability, fmt.Sprint(info.Size(), info.ModTime().UnixNano()), func() (documents []document, _ error) {
			spec := specfile.ReadSpec(p.Main, capability)
			if !spec.Found && len(spec.Faults) > 0 {
				return nil, &unreadable{spec.Faults[0]}
			}
			for _, requirement := range spec.Requirements {
				found := requirementDocument(requirement)
				found.State = Living
				documents = append(documents, found)
			}
			return documents, nil
		}})
	}
	return all
}

func requirementDocument(r store.Requirement) document {
	return document{Kind: Requirement, ID: r.ID(), Capability: r.Capability, Digest: r.Digest, File: r.File, Line: int64(r.Line), Title: r.Name, Body: r.Text}
}

func readChange(ctx context.Context, f *flow.Flow, change store.Change, drafted []store.Requirement) ([]document, error) {
	requirements, requirementsErr := f.Store.Requirements(ctx, change)
	var briefs []storedb.BriefsOfChangeRow
	var remarks []storedb.RemarksOfChangeRow
	err := f.Store.View(ctx, func(q *storedb.Queries) (err error) {
		if briefs, err = q.BriefsOfChange(ctx, change.Key); err == nil {
			remarks, err = q.RemarksOfChange(ctx, change.Key)
		}
		return err
	})
	if err := cmp.Or(requirementsErr, err); err != nil {
		return nil, err
	}
	if change.State == store.Draft {
		requirements = drafted
	}
	folder := path.Join(project.ChangesDir, change.Folder)
	var documents []document
	for _, requirement := range requirements {
		found := requirementDocument(requirement)
		// The gate saw the file before an archive or a rename moved its folder.
		if found.File = path.Join(folder, "change.md"); path.Base(path.Dir(requirement.File)) == "requirements" || requirement.File == "" && requirement.Capability != change.ID {
			found.File = path.Join(folder, "requirements", requirement.Capability+".md")
		}
		documents = append(documents, found)
	}
	for _, brief := range briefs {
		pkg, text := store.Package{Change: change, ID: brief.ID, Brief: store.Brief{Digest: brief.Digest}}, brief.Body.String
		if !brief.Body.Valid {
			if text, err = f.Brief(ctx, pkg); err != nil {
				return nil, err
			}
		}
		documents = append(documents, document{
			Kind: Brief, ID: pkg.Ref(), Package: pkg.ID, File: path.Join(folder, "packages", pkg.ID+".md"), Line: 1, Title: brief.Title,
			Body: frontmatter.Body(text) + "\n" + brief.Owned,
		})
	}
	for _, event := range remarks {
		id := path.Join(change.ID, event.Package)
		for _, finding := range gjson.Parse(event.Findings).Array() {
			documents = append(documents, document{Kind: Finding, ID: id, Package: event.Package, Body: finding.Str})
		}
		if event.Note != "" {
			documents = append(documents, document{Kind: Note, ID: id, Package: event.Package, Body: event.Note})
		}
	}
	for i := range documents {
		documents[i].Change, documents[i].State = change.ID, change.State
	}
	return documents, nil
}
