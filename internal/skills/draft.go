package skills

import (
	"fmt"
	"io"
	"slices"

	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// draftName is what messages call the text that is given to Create or Edit.
const draftName = "stdin"

// readDraft reads the text that is given to Create or Edit. It refuses one that is too large or is not text.
func readDraft(in io.Reader) (string, error) {
	data, err := textfile.ReadAll(draftName, in, SizeLimit)
	if err != nil {
		return "", draftError(err)
	}
	text, err := textfile.Decode(draftName, data)
	if err != nil {
		return "", draftError(err)
	}
	return text, nil
}

func draftError(err error) error {
	fault := textfile.AsFault(err)
	if fault == nil {
		return fmt.Errorf("read the skill's text: %w", err)
	}
	return store.Refuse(badText(fault.Error()))
}

// textRefusals lints a text as typed, so that the line numbers are the user's, and then as it would be saved.
// It allows a breach of any rule that the skill's earlier text also broke. With learned, the saved text must say so.
func (l *Library) textRefusals(typed string, draft Skill, learned bool, earlier []Finding) []store.Refusal {
	var reasons []store.Refusal
	for _, finding := range newFindings(lint(draftName, draft.Dir, typed), earlier) {
		if finding.Severity == Error && !normalizeFixes(finding.Rule) {
			reasons = append(reasons, badText(finding.Error()))
		}
	}
	if len(draft.Text) > SizeLimit {
		reasons = append(reasons, badText(draftName+":1: with its metadata, is larger than the limit of 1 MiB"))
	}
	if reasons != nil {
		return reasons
	}

	remaining := newFindings(lint(draftName, draft.Dir, draft.Text), earlier)
	hasError := slices.ContainsFunc(remaining, func(f Finding) bool { return f.Severity == Error })
	if hasError || (learned && !draft.Learned) {
		return []store.Refusal{badText(draftName + ":1: write the front matter as plain `key: value` lines")}
	}
	for _, finding := range remaining {
		l.options.Warn(draft.Name + ": " + finding.Cause)
	}
	return nil
}

// newFindings returns the findings whose rule and severity none of the earlier ones has.
func newFindings(findings, earlier []Finding) []Finding {
	return slices.DeleteFunc(findings, func(finding Finding) bool {
		return slices.ContainsFunc(earlier, func(old Finding) bool {
			return old.Rule == finding.Rule && old.Severity == finding.Severity
		})
	})
}

func badText(message string) store.Refusal {
	return store.CodeBadFile.Refusal(message, "mend the text, then run the command again")
}

func noVerification(fault *textfile.Fault) store.Refusal {
	return store.CodeNoVerify.Refusal(fault.Error(),
		"under `## Verification`, put one shell command that proves the skill, in a code block")
}
