package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// CommitWith makes a commit on top of another, in which each path has its entry, as in an [Edit]. No ref, index or
// file changes, so git removes the commit in time.
func (g Git) CommitWith(ctx context.Context, parent string, entries map[string]string) (string, error) {
	if len(entries) == 0 {
		return parent, nil
	}
	dir, err := os.MkdirTemp("", "dotclaude-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	g.Env = []string{"GIT_INDEX_FILE=" + filepath.Join(dir, "index")}
	// The commit is the same each time, and needs no identity of the user's.
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		g.Env = append(g.Env, role+"_NAME=dotclaude", role+"_EMAIL=dotclaude@localhost", role+"_DATE=@1000000000 +0000")
	}
	// Removals go first, since a file may take the place of a folder.
	var removals, additions strings.Builder
	for path, entry := range entries {
		if entry == "" {
			fmt.Fprintf(&removals, "0 %s\t%s\x00", strings.Repeat("0", len(parent)), path)
		} else {
			fmt.Fprintf(&additions, "%s\t%s\x00", entry, path)
		}
	}
	plain := strings.Fields("-c core.sparseCheckout=false -c core.splitIndex=false -c core.fsmonitor=false " +
		"-c core.hooksPath=/dev/null")
	if _, err := g.Run(ctx, append(plain, "read-tree", parent)...); err != nil {
		return "", err
	}
	update := append(plain, "update-index", "-z", "--index-info")
	if _, err := g.Output(ctx, removals.String()+additions.String(), update...); err != nil {
		return "", err
	}
	tree, err := g.Run(ctx, append(plain, "write-tree")...)
	if err != nil {
		return "", err
	}
	return g.Run(ctx, "commit-tree", "--no-gpg-sign", "-p", parent, "-m", "A tree to test", tree)
}

// Undo returns what a path's entry would be without an edit that was made to it earlier. Later edits of a text file
// stay, unless they conflict.
func (g Git) Undo(ctx context.Context, entry string, edit Edit) (string, error) {
	if entry == edit.After || !isRegular(entry) || !isRegular(edit.Before) || !isRegular(edit.After) {
		return edit.Before, nil
	}
	var texts [3]string
	for i, side := range []string{entry, edit.After, edit.Before} {
		text, err := g.Blob(ctx, side)
		if err != nil {
			return "", err
		}
		if strings.ContainsRune(text, 0) {
			return edit.Before, nil
		}
		texts[i] = strings.TrimSuffix(text, "\n")
	}
	merged, clean, err := MergeText(ctx, Sides{Ours: texts[0], Base: texts[1], Theirs: texts[2]})
	if err != nil || !clean {
		return edit.Before, err
	}
	id, err := g.Output(ctx, merged+"\n", "hash-object", "-w", "--no-filters", "--stdin")
	mode, _, _ := strings.Cut(edit.Before, " ")
	return mode + " " + strings.TrimSpace(id), err
}

// Blob returns the content of a file's entry, as in an [Edit]. An empty entry has none.
func (g Git) Blob(ctx context.Context, entry string) (string, error) {
	mode, id, _ := strings.Cut(entry, " ")
	if id == "" || mode == SubmoduleMode {
		return "", nil
	}
	return g.Output(ctx, "", "cat-file", "blob", id)
}

// Message is what a commit says, and when it was authored.
type Message struct {
	Text    string
	Written time.Time
}

// Messages returns those of the commits that the arguments select.
func (g Git) Messages(ctx context.Context, args ...string) ([]Message, error) {
	log := []string{"log", "-z", "--format=%at %B"}
	entries, err := g.Paths(ctx, slices.Concat(log, logOptions, args, []string{"--"})...)
	var messages []Message
	for _, entry := range entries {
		written, text, _ := strings.Cut(entry, " ")
		seconds, _ := strconv.ParseInt(written, 10, 64) // a commit without a date is as old as can be
		messages = append(messages, Message{Text: text, Written: time.Unix(seconds, 0)})
	}
	return messages, err
}
