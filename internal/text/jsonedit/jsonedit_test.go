package jsonedit

import (
	"strings"
	"testing"
)

func TestAFaultNamesItsLineColumnAndCause(t *testing.T) {
	tests := map[string]string{
		"{\n  \"a\": 1,\n}":            "line 2, column 9: invalid JSON: a comma stands after the last item",
		"{\r\n\t// why\r\n}":           "line 2, column 2: invalid JSON: JSON has no comments",
		"{\r\"é\": “b”}":               "line 2, column 6: invalid JSON: '“' (U+201C) cannot stand here",
		"\ufeff{\"a\" 1}":              "line 1, column 6: invalid JSON: invalid character '1' after object key",
		"{\n<<<<<<< HEAD\n}":           "line 2, column 1: invalid JSON: a git conflict marker",
		"{\n\"a\": [1":                 "line 2, column 7: invalid JSON: unexpected end",
		"{}\n{}":                       "line 2, column 1: invalid JSON: invalid character '{' after top-level value",
		"\n null":                      "line 2, column 2: the file must hold one JSON object",
		"{\n\"a\": \"caf\xe9\"}":       "line 2, column 10: not UTF-8 text",
		"\ufeff{\n\"a\": \"caf\xe9\"}": "line 2, column 10: not UTF-8 text",
	}
	for text, want := range tests {
		_, err := Parse("f", []byte(text))
		if err == nil || !strings.HasPrefix(err.Error(), "f: "+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestNewValuesAreSpacedLikeTheirFile(t *testing.T) {
	tests := []struct{ text, want string }{
		{`{"l":["x"]}`, `{"l":["<","x","&&"],"k":["v"]}`},
		{`{ "l": ["x"] }`, `{ "l": ["<", "x", "&&"], "k": ["v"] }`},
		{
			"{\r\n\t\"l\": [\r\n\t\t\"x\"\r\n\t]\r\n}",
			"{\r\n\t\"l\": [\r\n\t\t\"<\",\r\n\t\t\"x\",\r\n\t\t\"&&\"\r\n\t]," +
				"\r\n\t\"k\": [\r\n\t\t\"v\"\r\n\t]\r\n}",
		},
		{
			"{\n    \"l\": []\n}\n",
			"{\n    \"l\": [\n        \"<\",\n        \"&&\"\n    ],\n    \"k\": [\n        \"v\"\n    ]\n}\n",
		},
		// Of a repeated key, the last one counts.
		{`{"l":[],"l":["x"]}`, `{"l":[],"l":["<","x","&&"],"k":["v"]}`},
	}
	for _, test := range tests {
		doc, err := Parse("f", []byte(test.text))
		if err != nil {
			t.Fatal(err)
		}
		doc.Insert(Path{"l"}, "&&", false)
		doc.Insert(Path{"l"}, "<", true)
		if err := doc.Set(Path{"k"}, `["v"]`); err != nil {
			t.Fatal(err)
		}
		got := string(doc.Bytes())
		if got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
