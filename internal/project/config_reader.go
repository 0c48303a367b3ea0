package project

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
)

// configReader reads the values of config.yaml, and collects their faults.
type configReader struct{ faults []textfile.Fault }

func (r *configReader) fault(line int, format string, args ...any) {
	r.faults = append(r.faults, textfile.Fault{File: ConfigFile, Line: line, Cause: fmt.Sprintf(format, args...)})
}

// fields returns each key of the document once. form says what its lines should look like.
func (r *configReader) fields(document frontmatter.Document, form string) []frontmatter.Field {
	for _, line := range document.Stray {
		r.fault(line, "not a `%s` line", form)
	}
	var fields []frontmatter.Field
	for _, field := range document.Fields {
		if document.Field(field.Key).Line != field.Line {
			r.fault(field.Line, "`%s` is set twice", field.Key)
			continue
		}
		fields = append(fields, field)
	}
	return fields
}

func (r *configReader) command(field frontmatter.Field) string {
	if field.IsBlockList() {
		r.fault(field.Line, "`%s` takes one value, not a list; join commands with &&", field.Key)
		return ""
	}
	return field.Command()
}

func (r *configReader) duration(field frontmatter.Field) time.Duration {
	duration, err := time.ParseDuration(field.Text())
	if err != nil || duration <= 0 {
		r.fault(field.Line, "`%s` is %q; write a duration with its unit, such as 90s or 45m", field.Key, field.Text())
	}
	return duration
}

// items returns those of a list. One that YAML would cut short at a # is a fault.
func (r *configReader) items(field frontmatter.Field) []string {
	for _, typed := range field.CutItems() {
		r.fault(field.LineOf(typed), "`%s` has %q; put it in quotes, or a space after a comment's #", field.Key, typed)
	}
	return field.List()
}

// paths reads a list of paths, or a single one. It returns each once.
func (r *configReader) paths(field frontmatter.Field) []string {
	if field.IsNull() {
		return nil
	}
	if !field.IsYAML() && !strings.Contains(field.Raw(), "*") {
		r.fault(field.Line, "`%s` is no list of paths; write it as [a, b]", field.Key)
		return nil
	}
	var paths []string
	for _, item := range r.items(field) {
		cleaned, ok := r.path(field.Key, item, field.LineOf(item))
		if ok && !slices.Contains(paths, cleaned) {
			paths = append(paths, cleaned)
		}
	}
	return paths
}

// path cleans one path, which stands under the key on that line.
func (r *configReader) path(key, typed string, line int) (cleaned string, ok bool) {
	cleaned = path.Clean(strings.TrimSpace(typed))
	top, _, _ := strings.Cut(cleaned, "/")
	var cure string
	switch {
	case strings.ContainsAny(typed, "*?{"):
		cure = "name each file or folder, without wildcards"
	case strings.Contains(typed, `\`):
		cure = "separate folders with /"
	case strings.ContainsAny(typed, "`“”‘’"):
		cure = "write the path without backticks or typographic quotes"
	case !filepath.IsLocal(cleaned) || cleaned == "." || top == "~" || strings.Index(typed, ":/") == 1:
		cure = "name a file or folder inside the repository, relative to its root"
	case strings.Contains(typed+" ", ": ") || strings.Contains(typed, " - "):
		cure = "give each path an item of its own, and indent all items alike"
	case strings.EqualFold(top, ".git") || strings.EqualFold(top, Dir):
		cure = "name a path outside " + top
	default:
		return cleaned, true
	}
	r.fault(line, "`%s` has %q; %s", key, typed, cure)
	return "", false
}
