package skills

import (
	"context"
	"fmt"
	"io"
	"strings"

	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Edit replaces a skill's text, if its verification is still there and passes. The record stays as it is.
func (l *Library) Edit(ctx context.Context, ref string, in io.Reader, options RunOptions) (Verified, error) {
	if err := options.check(); err != nil {
		return Verified{}, err
	}
	text, err := readDraft(in)
	if err != nil {
		return Verified{}, err
	}
	old, err := Find(l.Places, ref)
	if err != nil {
		return Verified{}, err
	}
	if strings.TrimSpace(text) == "" {
		return Verified{}, store.CodeBadFile.Refuse(draftName+":1: is empty",
			"give the skill's whole new text on stdin")
	}

	draft := parse(old.Dir, normalize(text, old.Name, old.Learned))
	draft.Path = old.Path
	draft.Scope = old.Scope
	draft.Shadowed = old.Shadowed
	reasons := l.textRefusals(text, draft, old.Learned, lint(draftName, old.Dir, old.Text))
	if reasons == nil && draft.Name != old.Name && draft.Name != old.Folder() {
		message := fmt.Sprintf("the text names the skill %q", draft.Name)
		reasons = append(reasons, CodeBadName.Refusal(message, "keep the name "+old.Name))
	}
	check, missing := findVerification(draftName, text)
	if missing != nil && needsVerification(old) {
		reasons = append(reasons, noVerification(missing))
	}
	if err := store.Refuse(reasons...); err != nil {
		return Verified{}, err
	}

	var verified Verified
	if missing == nil {
		result, err := l.run(ctx, check, draft, options)
		if err != nil {
			return Verified{}, err
		}
		if err := result.refusal("the skill is as it was"); err != nil {
			return Verified{}, err
		}
		verified.Run = &result
	}
	if err := l.checkSandbox(old, text, old.Command("edit")); err != nil {
		return Verified{}, err
	}
	if err := l.replace(ctx, old, draft.Text); err != nil {
		return Verified{}, err
	}
	verified.Entry = l.rank(ctx, []Skill{draft})[0]
	return verified, nil
}

// needsVerification reports whether a new text of the skill must have a verification.
func needsVerification(old Skill) bool {
	_, missing := findVerification(old.File(), old.Text)
	return old.Learned || missing == nil
}

func (l *Library) replace(ctx context.Context, old Skill, text string) error {
	// A personal skill can be edited from outside any project, where there is no lock to take.
	if l.project != nil {
		lock, err := l.lock(ctx)
		if err != nil {
			return err
		}
		defer lock.Release()
	}
	current, err := readSkill(old.Dir)
	if err != nil || current.Text != old.Text {
		return store.CodeMovedMeanwhile.Refuse(old.Path+" changed while its verification ran",
			"read it again, then repeat the edit")
	}
	return textfile.Replace(old.File(), []byte(text))
}
