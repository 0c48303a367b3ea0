package git

import (
	"path/filepath"

	"dotclaude/internal/sys/textfile"
)

// Operation returns the git command that the checkout is in the middle of, such as "rebase", or "".
func (c Checkout) Operation() string {
	marks := []struct{ file, command string }{
		{"rebase-apply/applying", "am"},
		{"rebase-apply", "rebase"},
		{"rebase-merge", "rebase"},
		{"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"},
		{"REVERT_HEAD", "revert"},
		{"BISECT_LOG", "bisect"},
	}
	for _, mark := range marks {
		if textfile.Exists(filepath.Join(c.GitDir, mark.file)) {
			return mark.command
		}
	}
	return ""
}
