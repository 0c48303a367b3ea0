package skills

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Input is the name that messages give to the text of Create and Edit.
const Input = "stdin"

// Proven is a skill after a run of its verification.
type Proven struct {
	Entry
	// Proof is nil after the edit of a skill that has no verification.
	Proof *Proof `json:"verification,omitempty"`
}

// Create saves a new skill in the project, with one success, if its verification passes. Otherwise it writes nothing.
func (l *Library) Create(ctx context.Context, name, text string, trial Trial) (Proven, error) {
	if cause := nameFault(name); cause != "" {
		return Proven{}, refuse("bad-name", fmt.Sprintf("the name %q %s", name, cause), "choose a name such as rotate-api-keys")
	}
	if l.project == nil {
		return Proven{}, l.outside
	}
	shelf := l.projectShelf(hostShelf)
	dir := filepath.Join(shelf.dir, name)
	draft := shelf.place(parse(dir, tidy(text, name, true)))
	check, missing := findVerification(Input, text)
	reasons := append(l.nameRefusals(draft), l.textRefusals(text, draft, true, nil)...)
	if missing != nil {
		reasons = append(reasons, noVerification(missing))
	}
	if err := store.Refuse(reasons...); err != nil {
		return Proven{}, err
	}
	proof, err := l.prove(ctx, trial, check, draft, "nothing was saved")
	if err != nil {
		return Proven{}, err
	}

	held, err := l.lock(ctx)
	if err != nil {
		return Proven{}, err
	}
	defer held.Release()
	// Another process may have taken the name while the command ran.
	if err := store.Refuse(l.nameRefusals(draft)...); err != nil {
		return Proven{}, err
	}
	entry, err := l.save(ctx, draft)
	return Proven{entry, proof}, err
}

// save writes a new skill's file and record, or neither.
func (l *Library) save(ctx context.Context, skill Skill) (entry Entry, err error) {
	err = l.update(ctx, func(ledger ledger) error {
		if err := ledger.restart(skill); err != nil {
			return err
		}
		if entry, err = ledger.note(skill, succeeded); err != nil {
			return err
		}
		return textfile.Replace(skill.File(), []byte(skill.Text))
	})
	if err != nil {
		// Either may be missing, and a folder that came with scripts stays.
		_ = os.Remove(skill.File())
		if info, err := os.Lstat(skill.Dir); err == nil && info.IsDir() {
			_ = os.Remove(skill.Dir)
		}
	}
	return entry, err
}

func (l *Library) nameRefusals(draft Skill) []store.Refusal {
	if other, taken := Discover(l.Places).lookup(draft.Name); taken {
		return []store.Refusal{{Code: "name-taken", Message: fmt.Sprintf("the name %s is taken by %s", draft.Name, other.Path),
			Fix: "choose another name, or change that skill: " + other.Command("edit")}}
	}
	if textfile.Exists(draft.File()) {
		return []store.Refusal{{Code: "name-taken", Message: draft.File() + " exists, though it cannot be read", Fix: "choose another name, or remove that file"}}
	}
	if other, taken := DiscoverArchived(l.Places).lookup(draft.Name); taken {
		return []store.Refusal{{Code: "archived", Message: fmt.Sprintf("a skill named %s is archived in %s", draft.Name, other.Path),
			Fix: "choose another name, or bring that skill back: " + other.Command("restore")}}
	}
	return nil
}

// textRefusals lints a text as typed, so that the lines are the user's, and then as it would be saved.
// What the skill's earlier text was already guilty of is let through.
func (l *Library) textRefusals(typed string, draft Skill, learned bool, earlier []Finding) []store.Refusal {
	var reasons []store.Refusal
	object := func(message string) {
		reasons = append(reasons, store.Refusal{Code: "bad-file", Message: message, Fix: "mend the text, then run the command again"})
	}
	isNew := func(finding Finding) bool {
		return !slices.ContainsFunc(earlier, func(old Finding) bool { return old.Rule == finding.Rule && old.Severity == finding.Severity })
	}
	for _, finding := range lint(Input, draft.Dir, typed) {
		if finding.Severity == Error && !mended(finding.Rule) && isNew(finding) {
			object(finding.Error())
		}
	}
	if len(draft.Text) > SizeLimit {
		object(Input + ":1: with its metadata, is larger than the limit of 1 MiB")
	}
	if reasons != nil {
		return reasons
	}
	left := slices.DeleteFunc(lint(Input, draft.Dir, draft.Text), func(f Finding) bool { return !isNew(f) })
	if learned && !draft.Learned || slices.ContainsFunc(left, func(f Finding) bool { return f.Severity == Error }) {
		object(Input + ":1: write the front matter as plain `key: value` lines")
		return reasons
	}
	for _, finding := range left {
		l.options.Warn(draft.Name + ": " + finding.Cause)
	}
	return nil
}

func noVerification(fault *textfile.Fault) store.Refusal {
	return store.Refusal{Code: "no-verify", Message: fault.Error(),
		Fix: "under `## Verification`, put one shell command that proves the skill, in a code block"}
}

// prove runs a verification that has to pass. The proof is nil only if the command never came to an end.
func (l *Library) prove(ctx context.Context, trial Trial, check verification, skill Skill, consequence string) (*Proof, error) {
	proof, err := trial.run(ctx, check, l.Root, skill.Dir)
	if err != nil {
		return nil, err
	}
	return &proof, trial.refusal(proof, consequence)
}

// Edit replaces a skill's text, if its verification is still there and passes. The record stays as it is.
func (l *Library) Edit(ctx context.Context, ref, text string, trial Trial) (Proven, error) {
	old, err := Find(l.Places, ref)
	if err != nil {
		return Proven{}, err
	}
	if strings.TrimSpace(text) == "" {
		return Proven{}, refuse("bad-file", Input+":1: is empty", "give the skill's whole new text on stdin")
	}
	draft := parse(old.Dir, tidy(text, old.Name, old.Learned))
	draft.Path, draft.Scope, draft.Shadowed = old.Path, old.Scope, old.Shadowed
	reasons := l.textRefusals(text, draft, old.Learned, lint(Input, old.Dir, old.Text))
	if reasons == nil && draft.Name != old.Name && draft.Name != old.Folder() {
		reasons = append(reasons, store.Refusal{Code: "bad-name", Message: fmt.Sprintf("the text names the skill %q", draft.Name), Fix: "keep the name " + old.Name})
	}
	check, missing := findVerification(Input, text)
	if _, missingBefore := findVerification(old.File(), old.Text); missing != nil && (old.Learned || missingBefore == nil) {
		reasons = append(reasons, noVerification(missing))
	}
	if err := store.Refuse(reasons...); err != nil {
		return Proven{}, err
	}
	var proof *Proof
	if missing == nil {
		if proof, err = l.prove(ctx, trial, check, draft, "the skill is as it was"); err != nil {
			return Proven{}, err
		}
	}
	if err := l.replace(ctx, old, draft.Text); err != nil {
		return Proven{}, err
	}
	return Proven{l.rank(ctx, []Skill{draft})[0], proof}, nil
}

func (l *Library) replace(ctx context.Context, old Skill, text string) error {
	// A personal skill can be edited from outside any project, where there is no lock to take.
	if l.project != nil {
		held, err := l.lock(ctx)
		if err != nil {
			return err
		}
		defer held.Release()
	}
	if now, err := read(old.Dir); err != nil || now.Text != old.Text {
		return refuse("moved-meanwhile", old.Path+" changed while its verification ran", "read it again, then repeat the edit")
	}
	return textfile.Replace(old.File(), []byte(text))
}

// Verify runs a skill's verification, and records the result. A failure is recorded and then refused.
func (l *Library) Verify(ctx context.Context, ref string, trial Trial) (Proven, error) {
	skill, err := Find(l.Places, ref)
	if err != nil {
		return Proven{}, err
	}
	check, missing := findVerification(skill.File(), skill.Text)
	if missing != nil {
		return Proven{}, store.Refuse(noVerification(missing))
	}
	if l.project == nil {
		return Proven{}, l.outside
	}
	proof, verdict := l.prove(ctx, trial, check, skill, "a failure is recorded")
	if proof == nil {
		return Proven{}, verdict
	}
	entry, err := l.note(ctx, skill, outcome(proof.Passed()))
	if err != nil {
		return Proven{}, fmt.Errorf("the verification exited with status %d, which is not recorded: %w", proof.Exit, err)
	}
	return Proven{entry, proof}, verdict
}
