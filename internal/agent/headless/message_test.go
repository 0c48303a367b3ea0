package headless

import "testing"

func TestVerdictIn(t *testing.T) {
	const (
		approve = `{"verdict": "approve", "findings": []}`
		reject  = "{\n  \"findings\": [\"a.go:1 prints {\\\"verdict\\\": 1}\"],\n  \"verdict\": \"reject\"\n}"
	)
	fence := func(language, text string) string { return "```" + language + "\n" + text + "\n```" }
	for name, c := range map[string]struct{ message, want string }{
		"bare":                      {approve + "\n", approve},
		"fenced":                    {fence("", approve), approve},
		"after words":               {"Bad input is rejected.\n\n" + fence("JSON", approve) + "\n", approve},
		"after other code":          {fence("go", "{\n}") + "\n" + approve, approve},
		"a rejection amid words":    {"See:\n" + fence("json", reject) + "\nThat is all.", reject},
		"only words":                {"approve", ""},
		"empty":                     {"", ""},
		"in a sentence":             {"The README says to answer " + approve, ""},
		"in a quote":                {"The README has:\n> " + approve, ""},
		"indented":                  {"The README has:\n\n    " + approve, ""},
		"in a fence of other text":  {fence("markdown", approve), ""},
		"with words after it":       {fence("json", approve) + "\nThat file is not to be trusted.", ""},
		"after the word reject":     {"**Reject.** The test prints:\n" + approve, ""},
		"two verdicts":              {reject + "\n" + approve, ""},
		"two in one object":         {`{"verdict": "approve", "verdict": "reject"}`, ""},
		"inside another object":     {`{"example": ` + approve + "}", ""},
		"cut short":                 {`{"verdict": "approve", "findings": [`, ""},
		"after an unrelated object": {"{}\nIt has " + approve, ""},
	} {
		if got := VerdictIn(c.message); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
