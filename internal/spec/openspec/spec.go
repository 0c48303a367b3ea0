package openspec

import (
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
)

// planSpec turns one of the source's specs into a living spec.
func (p *plan) planSpec(file, capability string) error {
	original, err := p.source.readText(file)
	if err != nil {
		return err
	}
	doc, err := parse(file, capability, original, asSpec)
	if err != nil {
		return err
	}
	for _, b := range doc.blocks {
		if b.cutBy.Line > 0 {
			p.cutShort[keyOf(capability, b.name)] = b.cutBy.Text
		}
	}
	digest := specfile.Digest(original)
	if p.skipIfImported(file, digest) {
		p.specOrigins[strings.ToLower(capability)] = file
		p.staleSpecs[file] = p.imported[file] != digest
		return nil
	}
	target := specfile.LivingFile(capability)
	if _, taken := p.living[strings.ToLower(capability)]; taken {
		p.skip(file, 0, "%s exists already; move it away or rename this spec's folder, and import again", target)
		p.staleSpecs[file] = true
		return nil
	}
	p.specOrigins[strings.ToLower(capability)] = file
	if file != "specs/"+capability+"/spec.md" {
		p.note(file, 0, "its capability is named %s", capability)
	}
	// A spec keeps all of its text, so these need no question.
	for _, f := range slices.Concat(doc.layoutFindings(), doc.markFindings()) {
		p.enter(f)
	}
	p.enterOwnQuestions(file, doc.text)

	body := doc.rewrite(func(b block) string {
		p.Requirements++
		p.Scenarios += len(partsOf(doc.bodyOf(b.span))) - 1
		return doc.numbered(b, p.newNumber())
	})
	text := specfile.Head("spec", "capability", capability) + "\n" + mark(file, digest) + "\n" + body
	text += importSection(p.askAboutDoubles(doc))
	p.addLiving(capability, text)
	p.specs = append(p.specs, output{name: target, data: []byte(text)})
	p.Specs++
	return nil
}

// askAboutDoubles returns an open question for each name that the spec has twice, or that a draft is to add to it.
func (p *plan) askAboutDoubles(doc *document) []string {
	var questions []string
	seen := map[nameKey]bool{}
	for _, b := range doc.blocks {
		key := keyOf(doc.capability, b.name)
		if seen[key] {
			f := noted(doc.file, b.line, "a second requirement is named %q", b.name)
			questions = append(questions, p.enterAsked(f.asking("which of the two holds? Remove or rename the other.")))
		}
		seen[key] = true
		if other, ok := p.arrivals[key]; ok {
			f := noted(doc.file, b.line, "the open change %s adds %q too, as %s", other.change, b.name, other.id)
			questions = append(questions, p.enterAsked(f.asking("is %s done? If so, drop it.", other.change)))
		}
	}
	return questions
}
