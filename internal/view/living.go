package view

import (
	"io/fs"
	"path/filepath"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
)

// Capabilities names the living specs of the main checkout that LivingSpec reads.
func Capabilities(p *project.Project) []string {
	named := specfile.ReadLivingFor(p.Main, nil).Capabilities
	return lists.Filter(named, func(capability string) bool { return isLivingSpec(p, capability) })
}

// LivingSpec returns the text of a living spec. For any other name, the error is fs.ErrNotExist.
func LivingSpec(p *project.Project, capability string) (string, error) {
	if !isLivingSpec(p, capability) {
		return "", fs.ErrNotExist
	}
	return textfile.Read(p.Path(specfile.LivingFile(capability)), specfile.MaxFileSize)
}

// isLivingSpec follows no link below .dotclaude/, since the reader may be an agent that may not read its target.
func isLivingSpec(p *project.Project, capability string) bool {
	if !ident.Valid(capability) {
		return false
	}
	dir, err := filepath.EvalSymlinks(p.Path(project.Dir))
	if err != nil {
		return false
	}
	file := filepath.Join(dir, strings.TrimPrefix(specfile.LivingFile(capability), project.Dir))
	target, err := filepath.EvalSymlinks(file)
	return err == nil && target == file
}
