package skills

import (
	"maps"
	"strings"

	"go.yaml.in/yaml/v3"

	"dotclaude/internal/text/frontmatter"
)

// The entry in a skill's metadata which tells any clone that the skill was learned.
const (
	originKey     = "dotclaude-origin"
	originLearned = "learned"
)

// normalize returns a skill's text as it is saved: with its name, with the note that it was learned, and with front
// matter that a strict YAML reader reads as dotclaude does. The body and every valid key stay as typed.
func normalize(text, name string, learned bool) string {
	doc := frontmatter.Parse(text)
	if doc.Start == 0 {
		return text
	}
	lines := strings.SplitAfter(text, "\n")
	var out strings.Builder
	out.WriteString("---\n")
	if doc.Field("name").Text() == "" {
		out.WriteString(yamlEntry("name", name))
	}
	closing := doc.BodyLine - 1
	start := doc.Start + 1
	metadata := doc.Field("metadata").Map()
	needsMark := learned && metadata[originKey] != originLearned
	for i, field := range doc.Fields {
		end := closing
		if i+1 < len(doc.Fields) {
			end = doc.Fields[i+1].Line
		}
		typed := strings.Join(lines[start-1:end-1], "")
		start = end
		switch {
		case field.Key == "name" && field.Text() == "", field.Key == "metadata" && needsMark:
			// It is written above, or below.
		case field.Key == "description" && (!isScalar(field) || cutByComment(field)):
			out.WriteString(yamlEntry(field.Key, oneLine(field.Raw())))
		// An indented or braced block is YAML only until a key is added to it.
		case strings.HasPrefix(lines[field.Line-1], field.Key) && isYAMLMap(typed):
			out.WriteString(typed)
		case field.Map() != nil:
			out.WriteString(yamlEntry(field.Key, field.Map()))
		case field.IsList(), strings.HasPrefix(field.Raw(), "- "):
			out.WriteString(yamlEntry(field.Key, field.List()))
		default:
			out.WriteString(yamlEntry(field.Key, field.Text()))
		}
	}
	if needsMark {
		marked := map[string]string{}
		maps.Copy(marked, metadata)
		marked[originKey] = originLearned
		out.WriteString(yamlEntry("metadata", marked))
	}
	return out.String() + "---\n" + strings.TrimRight(doc.Body, "\n") + "\n"
}

// normalizeFixes reports whether normalize corrects a breach of the lint rule.
func normalizeFixes(rule string) bool { return rule == "yaml" || rule == "no-name" }

func isYAMLMap(text string) bool { return yaml.Unmarshal([]byte(text), &map[string]any{}) == nil }

func yamlEntry(key string, value any) string {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = encoder.Encode(map[string]any{key: value}) // texts, and lists and maps of them, always encode
	_ = encoder.Close()
	return out.String()
}
