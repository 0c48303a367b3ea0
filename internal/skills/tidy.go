package skills

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"dotclaude/internal/text/frontmatter"
)

// The entry in a skill's metadata which tells any clone that the skill was learned.
const (
	originKey     = "dotclaude-origin"
	originLearned = "learned"
)

// tidy returns a skill's text as it is saved: with its name, with the note that it was learned, and with
// front matter that a strict YAML reader takes as we do. The body and every sound key stay as typed.
func tidy(text, name string, learned bool) string {
	doc := frontmatter.Parse(text)
	if doc.Start == 0 {
		return text
	}
	lines := strings.SplitAfter(text, "\n")
	var out strings.Builder
	out.WriteString("---\n")
	if doc.Field("name").Text() == "" {
		out.WriteString(entry("name", name))
	}
	closing := doc.BodyLine - 1
	start := doc.Start + 1
	metadata := doc.Field("metadata").Map()
	mark := learned && metadata[originKey] != originLearned
	for i, field := range doc.Fields {
		end := closing
		if i+1 < len(doc.Fields) {
			end = doc.Fields[i+1].Line
		}
		typed := strings.Join(lines[start-1:end-1], "")
		start = end
		switch {
		case field.Key == "name" && field.Text() == "", field.Key == "metadata" && mark:
		case field.Key == "description" && (!isScalar(field) || cutByComment(field)):
			out.WriteString(entry(field.Key, oneLine(field.Raw())))
		// An indented or braced block is YAML only until a key is added to it.
		case strings.HasPrefix(lines[field.Line-1], field.Key) && yaml.Unmarshal([]byte(typed), &map[string]any{}) == nil:
			out.WriteString(typed)
		case field.Map() != nil:
			out.WriteString(entry(field.Key, field.Map()))
		case field.IsList(), strings.HasPrefix(field.Raw(), "- "):
			out.WriteString(entry(field.Key, field.List()))
		default:
			out.WriteString(entry(field.Key, field.Text()))
		}
	}
	if mark {
		marked := map[string]string{}
		maps.Copy(marked, metadata)
		marked[originKey] = originLearned
		out.WriteString(entry("metadata", marked))
	}
	return out.String() + "---\n" + strings.TrimRight(doc.Body, "\n") + "\n"
}

// mended reports whether tidy puts right what the lint rule objects to.
func mended(rule string) bool { return slices.Contains([]string{"yaml", "no-name"}, rule) }

func entry(key string, value any) string {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = encoder.Encode(map[string]any{key: value}) // texts, and lists and maps of them, always encode
	_ = encoder.Close()
	return out.String()
}
