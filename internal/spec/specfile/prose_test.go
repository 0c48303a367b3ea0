package specfile

import "testing"

func TestProseLeavesOutWhatIsShownElsewhereOrSaysNothing(t *testing.T) {
	tests := []struct{ text, want string }{
		{"---\nid: a\n---\n\n# Title\n\n<!-- hint -->\n\n## Why\n\n<!-- hint -->\n", ""},
		{"# Title\nLead.\n## Why\nSlow.\n## Out of scope\n<!-- hint -->\n", "Lead.\n## Why\nSlow.\n"},
		{"## Requirements\n### REQ-1: A\nText.\n#### Scenario\nMore.\n## Notes\nOne.\n", "## Notes\nOne.\n"},
		{"## Plan\n### Step\n```\ncode\n```\n", "## Plan\n### Step\n```\ncode\n```\n"},
	}
	for _, test := range tests {
		got := ProseOf(test.text)
		if got != test.want {
			t.Errorf("%q\n got %q\nwant %q", test.text, got, test.want)
		}
	}
}
