package checkout

import (
	"strings"
	"testing"

	"dotclaude/internal/sys/git"
)

func TestACureGoesByWhatGitSaidAndNotByItsArguments(t *testing.T) {
	for stderr, want := range map[string]string{
		"error: read failed":                     generalCure,
		"fatal: a.bin: smudge filter lfs failed": "install the filter's program",
	} {
		failure := &git.Error{Args: []string{"diff", "--diff-filter=U"}, Exit: 128, Stderr: stderr}
		if got := new(Merge).cure(t.Context(), failure); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %q, want %q", stderr, got, want)
		}
	}
}
