package git

import (
	"fmt"
	"maps"
	"testing"
)

func TestPlainVersionsVisitsOnlyUnconvertedFiles(t *testing.T) {
	r := newRepository(t, "", `git commit -q --allow-empty -m Missing
		mkdir 'a 1' && touch 'a 1/b' && git add -A && git commit -qm Folder && git rm -qr 'a 1'
		for n in 9 8 7 6 5 4 3 2 1 0; do printf 'x blob 1\n%s' $n >'a 1' && git add -A && git commit -qm $n; done`)
	var commits []string
	plain := map[string]string{}
	for n := 11; n >= 0; n-- {
		commit := fmt.Sprint("HEAD~", n)
		commits = append(commits, commit)
		if n < 10 {
			plain[commit] = fmt.Sprint("x blob 1\n", n)
		}
	}
	for _, step := range []struct {
		script string
		want   map[string]string
	}{
		{"true", plain},
		{"git config diff.upper.textconv 'tr a-z A-Z <'", plain},
		{"echo 'a* diff=upper' >.gitattributes", nil},
		{"rm .gitattributes && git config diff.default.textconv cat", nil},
	} {
		r.sh(step.script)
		got := map[string]string{}
		err := In(r.dir).PlainVersions(t.Context(), "a 1", commits, func(commit, text string) { got[commit] = text })
		if err != nil || !maps.Equal(got, step.want) {
			t.Errorf("after %s: got %q, %v; want %q", step.script, got, err, step.want)
		}
	}
}
