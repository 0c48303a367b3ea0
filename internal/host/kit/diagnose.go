package kit

import (
	"slices"

	"dotclaude/internal/agent/mcptool"
	"dotclaude/internal/text/phrase"
)

// Diagnose checks an installation, and changes nothing. A host without one has no findings.
func (h Host) Diagnose(getenv func(string) string) []Finding {
	folder, err := h.locate(getenv)
	if err != nil {
		return nil
	}
	findings, err := h.diagnose(folder, getenv)
	if err != nil {
		return []Finding{{Message: err.Error(), Fix: "mend that, then run: " + h.installCommand()}}
	}
	return findings
}

func (h Host) diagnose(folder string, getenv func(string) string) ([]Finding, error) {
	old, installed, err := readRecord(folder)
	if err != nil || !installed {
		return nil, err
	}
	source, err := h.source(folder, old.Program)
	if err != nil {
		return nil, err
	}
	p, err := makePlan(folder, old, h.Contents(source))
	if err != nil {
		return nil, err
	}
	findings := slices.Concat(h.programFindings(old.Program, getenv), h.goneFindings(p, source, getenv))
	if names := p.found[missing]; len(names) > 0 {
		findings = append(findings, Finding{Message: "missing: " + phrase.List(names), Fix: h.installCommand()})
	}
	if names := p.found[stale]; len(names) > 0 {
		message := "written by another version of dotclaude: " + phrase.List(names)
		findings = append(findings, Finding{Message: message, Fix: h.installCommand()})
	}
	if len(findings) == 0 {
		findings = []Finding{{OK: true, Message: "installed in " + folder}}
	}
	return slices.Concat(findings, h.keptFindings(p), h.pending(source)), nil
}

func (h Host) programFindings(program string, getenv func(string) string) []Finding {
	server, hasServer := mcptool.FindProgram(program, getenv("PATH"))
	switch {
	case !mcptool.IsExecutable(program):
		return []Finding{{Message: "its settings start " + program + ", which is gone", Fix: h.installCommand()}}
	case !hasServer:
		message := "the MCP server " + server + " is missing"
		return []Finding{{Message: message, Fix: "put it there, from the same release as dotclaude"}}
	}
	return nil
}

// keptFindings are advice on what an install leaves to the user.
func (h Host) keptFindings(p *plan) []Finding {
	fix := "for dotclaude's, delete it and run: " + h.installCommand()
	var findings []Finding
	for _, name := range p.found[edited] {
		findings = append(findings, Finding{OK: true, Message: name + " was changed, and is not updated", Fix: fix})
	}
	for _, name := range p.found[foreign] {
		findings = append(findings, Finding{OK: true, Message: name + " is your own, and stays", Fix: fix})
	}
	return findings
}

func (h Host) pending(source Source) []Finding {
	if h.Pending == nil {
		return nil
	}
	return h.Pending(source)
}
