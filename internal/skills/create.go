package skills

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Create saves the text as a new skill of the project, with one success, if its verification passes.
// Otherwise it writes nothing.
func (l *Library) Create(ctx context.Context, name string, in io.Reader, options RunOptions) (Verified, error) {
	if err := options.check(); err != nil {
		return Verified{}, err
	}
	text, err := readDraft(in)
	if err != nil {
		return Verified{}, err
	}
	cause := nameFault(name)
	if cause != "" {
		return Verified{}, CodeBadName.Refuse(fmt.Sprintf("the name %q %s", name, cause),
			"choose a name such as rotate-api-keys")
	}
	if l.project == nil {
		return Verified{}, l.noProject
	}

	target := l.projectLocation(hostSkillsDir)
	draft := target.place(parse(filepath.Join(target.dir, name), normalize(text, name, true)))
	reasons := l.nameRefusals(draft)
	reasons = append(reasons, l.textRefusals(text, draft, true, nil)...)
	check, missing := findVerification(draftName, text)
	if missing != nil {
		reasons = append(reasons, noVerification(missing))
	}
	if err := store.Refuse(reasons...); err != nil {
		return Verified{}, err
	}

	result, err := l.run(ctx, check, draft, options)
	if err != nil {
		return Verified{}, err
	}
	if err := result.refusal("nothing was saved"); err != nil {
		return Verified{}, err
	}
	if err := l.checkSandbox(draft, text, "dotclaude skill create "+name); err != nil {
		return Verified{}, err
	}
	entry, err := l.add(ctx, draft)
	if err != nil {
		return Verified{}, err
	}
	return Verified{Entry: entry, Run: &result}, nil
}

// add writes a new skill's file and record, or neither.
func (l *Library) add(ctx context.Context, skill Skill) (Entry, error) {
	lock, err := l.lock(ctx)
	if err != nil {
		return Entry{}, err
	}
	defer lock.Release()
	// Another process may have taken the name while the verification ran.
	if err := store.Refuse(l.nameRefusals(skill)...); err != nil {
		return Entry{}, err
	}
	var record store.SkillRecord
	err = l.update(ctx, func(tx *store.SkillTx) (err error) {
		if err := tx.Reset(ctx, skill.stored()); err != nil {
			return err
		}
		record, err = tx.Apply(ctx, skill.stored(), store.SkillSuccess)
		if err != nil {
			return err
		}
		return textfile.Replace(skill.File(), []byte(skill.Text))
	})
	if err != nil {
		removeUnrecorded(skill)
		return Entry{}, err
	}
	return Entry{Skill: skill, Record: recordFrom(record)}, nil
}

// removeUnrecorded removes the skill's file and its folder, unless that is a symlink or has other files, such as
// scripts. Either may be missing.
func removeUnrecorded(skill Skill) {
	_ = os.Remove(skill.File())
	info, err := os.Lstat(skill.Dir)
	if err == nil && info.IsDir() {
		_ = os.Remove(skill.Dir)
	}
}

func (l *Library) nameRefusals(draft Skill) []store.Refusal {
	if other, ok := Discover(l.Places).lookup(draft.Name); ok {
		return []store.Refusal{CodeNameTaken.Refusal(
			fmt.Sprintf("the name %s is taken by %s", draft.Name, other.Path),
			"choose another name, or change that skill: "+other.Command("edit"))}
	}
	if textfile.Exists(draft.File()) {
		return []store.Refusal{CodeNameTaken.Refusal(
			draft.File()+" exists, though it cannot be read",
			"choose another name, or remove that file")}
	}
	if other, ok := DiscoverArchived(l.Places).lookup(draft.Name); ok {
		return []store.Refusal{CodeArchived.Refusal(
			fmt.Sprintf("a skill named %s is archived in %s", draft.Name, other.Path),
			"choose another name, or bring that skill back: "+other.Command("restore"))}
	}
	return nil
}
