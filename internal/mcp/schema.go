package mcp

import (
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"dotclaude/internal/flow"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view/search"
	"dotclaude/store"
)

// inputSchema gives each argument a single type, since hosts pass the schema to models whose APIs take no more.
func inputSchema(arguments reflect.Type) (*jsonschema.Schema, error) {
	schema, err := jsonschema.ForType(arguments, nil)
	if err != nil {
		return nil, err
	}
	choices := map[string][]string{
		"size": store.Sizes(), "type": specfile.TypeNames(), "kind": search.Kinds(),
		"decision": flow.Decisions(), "verdict": flow.Verdicts(),
	}
	for name, property := range schema.Properties {
		if len(property.Types) > 0 {
			property.Type = property.Types[len(property.Types)-1] // the first is null
			property.Types = nil
		}
		if words, found := choices[name]; found {
			property.Enum = lists.Map(words, func(word string) any { return word })
		}
		if name == waitArgument {
			property.Minimum = new(0.0)
			property.Maximum = new(maxWait.Seconds())
		}
	}
	return schema, nil
}

// outputSchema describes one object with the fields of all the values and of remarks. None is required, since a
// refusal has none of the value's, and clients check that against the schema too.
func outputSchema(values []any) (*jsonschema.Schema, error) {
	options := &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		// The library cannot follow a type that contains itself.
		reflect.TypeFor[[]flow.Result](): {
			Type: "array", Items: &jsonschema.Schema{Type: "object"},
			Description: "The moves of packages that came with this one, each with these same fields.",
		},
		// Nor does it know that Go writes a number as a key.
		reflect.TypeFor[map[int64]int64](): {Type: "object", AdditionalProperties: &jsonschema.Schema{Type: "integer"}},
	}}
	merged := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, value := range append([]any{remarks{}}, values...) {
		schema, err := jsonschema.ForType(reflect.TypeOf(value), options)
		if err != nil {
			return nil, err
		}
		loosen(schema)
		for name, property := range schema.Properties {
			other, taken := merged.Properties[name]
			if taken && !reflect.DeepEqual(other, property) {
				property = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{other, property}}
			}
			merged.Properties[name] = property
		}
	}
	return merged, nil
}

// loosen allows what Go and later releases may write: null for a map, and new fields.
func loosen(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if schema.Properties != nil {
		schema.AdditionalProperties = nil
	} else if schema.Type == "object" && schema.AdditionalProperties != nil {
		schema.Type = ""
		schema.Types = []string{"null", "object"}
	}
	loosen(schema.Items)
	loosen(schema.AdditionalProperties)
	for _, property := range schema.Properties {
		loosen(property)
	}
}
