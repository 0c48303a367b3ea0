package openspec

import (
	"strings"
	"testing"
)

func TestAChangedWordHidesNoDroppedPassage(t *testing.T) {
	const table = "| Role | Tries |\n|---|---|\n| Guest | 2 |\n"
	const old = "It SHALL lock after five tries and notify the owner by mail. A lock ends at noon. Staff can " +
		"lift it early.\n\n" + table
	changed := strings.Replace(old, "five", "six", 1)
	edited := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(changed) }
	for name, c := range map[string]struct {
		next string
		want bool
	}{
		"a sentence":             {edited("A lock ends at noon. ", ""), true},
		"a table":                {edited(table, ""), true},
		"a row":                  {edited("| Guest | 2 |\n", ""), true},
		"a clause":               {edited(" and notify the owner by mail", ""), true},
		"a word":                 {edited(" early", ""), true},
		"beside a longer text":   {edited("A lock ends at noon. ", "") + "\nEach lock is written to the log.", true},
		"only the word":          {changed, false},
		"a shorter wording":      {edited("at noon", "nightly"), false},
		"a sentence that moved":  {edited("A lock ends at noon. ", "") + "\nA lock ends at noon.", false},
		"a sentence that is new": {edited("A lock ends", "It is logged. A lock ends"), false},
	} {
		if got := saysLess(old, c.next); got != c.want {
			t.Errorf("%s: saysLess is %v for %q", name, got, c.next)
		}
	}
	if !saysLess("失败五次后锁定账户并用邮件通知所有者。", "失败六次后锁定账户。") {
		t.Error("a clause of a Chinese text is dropped unnoticed")
	}
}
