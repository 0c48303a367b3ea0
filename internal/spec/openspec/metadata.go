package openspec

import (
	"slices"
	"strings"
	"time"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
)

const metadataFile = ".openspec.yaml"

// metadata is what the import uses of a change's .openspec.yaml.
type metadata struct {
	schema string
	// created is the zero time if the day is not known.
	created time.Time
}

// readMetadata reads the change's .openspec.yaml, if it has one, and reports the keys that have no effect here.
func (c *change) readMetadata(files []sourceFile) {
	file, found := lists.Find(files, func(f sourceFile) bool { return c.nameOf(f) == metadataFile })
	if !found {
		return
	}
	text, err := textfile.Decode(file.path, file.data)
	if err != nil {
		c.note(file.path, 0, "it is no UTF-8 text, so its keys are not read")
		return
	}
	keys := frontmatter.ParseBare(text)
	c.metadata.schema = keys.Field("schema").Text()
	if c.archived {
		return
	}
	if keys.YAMLError != nil {
		c.note(file.path, 0, "it is not valid YAML, so some of its keys may not have been read")
	}
	if field := keys.Field("created"); field.Line > 0 {
		c.metadata.created, err = time.Parse(time.DateOnly, field.Text())
		if err != nil {
			c.note(file.path, field.Line, "`created` is no date such as 2025-01-31, so the change's age is not known")
		}
	}
	if field := keys.Field("retire_capabilities"); strings.EqualFold(field.Text(), "true") {
		c.skip(file.path, field.Line, "`retire_capabilities` has no effect; delete a living spec that is left empty")
	}
	hasDelta := slices.ContainsFunc(files, func(f sourceFile) bool {
		_, isDelta := capabilityOf(c.origin+"/specs", f.path)
		return isDelta
	})
	if field := keys.Field("skip_specs"); hasDelta && strings.EqualFold(field.Text(), "true") {
		c.skip(file.path, field.Line, "`skip_specs` has no effect, since the change has deltas")
	}
}

// readDefaultSchema returns the schema that the source's configuration gives a change which names none, or "".
func (s source) readDefaultSchema() string {
	for _, file := range []string{"config.yaml", "config.yml"} {
		if text, err := s.readText(file); err == nil {
			return frontmatter.ParseBare(text).Field("schema").Text()
		}
	}
	return ""
}
