package openspec

import (
	"strings"

	"dotclaude/internal/spec/specfile"
)

// planSpec turns one of the source's specs into a living spec.
func (p *plan) planSpec(file, capability string) error {
	original, err := p.source.readText(file)
	if err != nil {
		return err
	}
	doc, err := parse(file, capability, original)
	if err != nil {
		return err
	}
	digest := specfile.Digest(original)
	if p.skipIfImported(file, digest) {
		return nil
	}
	target := specfile.LivingFile(capability)
	if _, taken := p.living[strings.ToLower(capability)]; taken {
		p.skip(file, 0, "%s exists already; move it away or rename this spec's folder, and import again", target)
		return nil
	}
	if file != "specs/"+capability+"/spec.md" {
		p.note(file, 0, "its capability is named %s", capability)
	}
	p.noteStrays(doc)

	seen := map[string]bool{}
	for _, b := range doc.blocks {
		if seen[b.name] {
			p.note(file, b.line, "a second requirement is named %q; changes that name it amend the first", b.name)
		}
		seen[b.name] = true
		p.Requirements++
		p.Scenarios += len(b.scenarios)
	}
	body := doc.rewrite(func(b block) string { return doc.numbered(b, p.newNumber()) })
	text := specfile.Head("spec", "capability", capability) + "\n" + mark(file, digest) + "\n" + body
	p.addLiving(capability, text)
	p.specs = append(p.specs, output{name: target, data: []byte(text)})
	p.Specs++
	return nil
}

// noteStrays reports the headings that do not do what their author seems to have meant.
func (p *plan) noteStrays(doc *document) {
	for _, stray := range doc.strays {
		if _, meant := requirementName(stray.Text); meant {
			p.skip(doc.file, stray.Line,
				"%q is kept as text only, since its heading is not `### Requirement: <name>`", stray.Text)
		} else {
			p.note(doc.file, stray.Line,
				"the heading %q ends the requirement above it; what follows is kept as text", stray.Text)
		}
	}
}
