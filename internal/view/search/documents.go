package search

import (
	"context"
	"path"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/store"
)

// headOf returns the part of a document whose words count most.
func headOf(kind, id, title string) string {
	if kind == Requirement || kind == Spec {
		return id + " " + title
	}
	return title
}

// livingDocuments returns one living spec, with the prose around its requirements, and then each of those.
func livingDocuments(p *project.Project, capability string) ([]document, error) {
	spec := specfile.ReadSpec(p.Main, capability)
	if !spec.Found && len(spec.Faults) > 0 {
		return nil, &unreadable{spec.Faults[0]}
	}
	if !spec.Found {
		return nil, nil // it is a link that leads nowhere, or has just gone
	}
	documents := []document{{
		Kind:       Spec,
		ID:         capability,
		Capability: capability,
		State:      Living,
		File:       specfile.LivingFile(capability),
		Line:       1,
		Body:       searchedText(specfile.ProseOf(spec.Text)),
	}}
	for _, requirement := range spec.Requirements {
		doc := requirementDocument(requirement)
		doc.State = Living
		documents = append(documents, doc)
	}
	return documents, nil
}

// changeDocuments returns the requirements, briefs, findings and notes of a change.
// The requirements of a draft are those given.
func changeDocuments(
	ctx context.Context, w *workspace.Workspace, change store.Change, drafted []store.Requirement,
) ([]document, error) {
	requirements, err := w.Store.Requirements(ctx, change)
	if err != nil {
		return nil, err
	}
	if change.In(store.StateDraft) {
		requirements = drafted
	}
	prose, err := w.Store.Prose(ctx, change)
	if err != nil {
		return nil, err
	}

	var documents []document
	for _, requirement := range requirements {
		doc := requirementDocument(requirement)
		doc.File = requirementFile(change, requirement)
		documents = append(documents, doc)
	}
	for _, brief := range prose.Briefs {
		documents = append(documents, briefDocument(w.Project, change, brief))
	}
	for _, remark := range prose.Remarks {
		documents = append(documents, remarkDocuments(change, remark)...)
	}
	for i := range documents {
		documents[i].Change = change.ID
		documents[i].Folder = change.Folder
		documents[i].State = change.State
	}
	return documents, nil
}

func requirementDocument(r store.Requirement) document {
	return document{
		Kind:       Requirement,
		ID:         r.ID(),
		Capability: r.Capability,
		Digest:     r.Digest,
		File:       r.File,
		Line:       int64(r.Line),
		Title:      r.Name,
		Body:       searchedText(r.Text),
	}
}

// requirementFile returns where the requirement is now. The gate saw its file before any archive or rename moved
// the change's folder.
func requirementFile(change store.Change, r store.Requirement) string {
	folder := path.Join(project.ChangesDir, change.Folder)
	ownFile := path.Base(path.Dir(r.File)) == "requirements"
	if r.File == "" {
		ownFile = r.Capability != change.ID
	}
	if ownFile {
		return path.Join(folder, "requirements", r.Capability+".md")
	}
	return path.Join(folder, "change.md")
}

func briefDocument(p *project.Project, change store.Change, brief store.BriefText) document {
	text := brief.Text
	if text == "" {
		// This clone never had the text that passed the gate, so it searches the file as it is now.
		files := specfile.ReadChange(p.Home(change), change.Folder, change.ID)
		file, _ := files.ReadBrief(brief.PackageID) // without the file, only its title and paths can be found
		text = file.Text
	}
	return document{
		Kind:    Brief,
		ID:      change.ID + "/" + brief.PackageID,
		Package: brief.PackageID,
		File:    path.Join(project.ChangesDir, change.Folder, "packages", brief.PackageID+".md"),
		Line:    1,
		Title:   brief.Title,
		Body:    searchedText(frontmatter.Body(text)) + "\n" + strings.Join(brief.Owns, ", "),
	}
}

func remarkDocuments(change store.Change, remark store.Remark) []document {
	var documents []document
	add := func(kind, text string) {
		documents = append(documents, document{
			Kind:    kind,
			ID:      path.Join(change.ID, remark.PackageID),
			Package: remark.PackageID,
			Event:   remark.EventID,
			Body:    text,
		})
	}
	for _, finding := range remark.Findings {
		add(Finding, finding)
	}
	if remark.Note != "" {
		add(Note, remark.Note)
	}
	return documents
}
