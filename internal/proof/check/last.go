package check

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonline"
)

// Last is what the checks of the main checkout found last. It is a note in the git folder, since a check needs no
// store, and may be deleted at any time.
type Last struct {
	// Answers has those of the requirements with tests, by id. A check of only some leaves the others' as they were.
	Answers map[string]Answer `json:"answers"`
	// Failure is set if the newest check told nothing of any requirement.
	Failure *Failure `json:"failure,omitempty"`
}

// Stamp is the commit that a check tested, when it ended, and how it ran the tests.
type Stamp struct {
	Commit string    `json:"commit"`
	At     time.Time `json:"at"`
	// Settings is as [SettingsOf] gives it.
	Settings string `json:"settings"`
}

// SettingsOf returns a digest of the settings that decide what the tests report.
func SettingsOf(config project.Config) string {
	settings := []any{config.Prepare, config.Cache, config.Proof.Tests, config.Proof.Reports}
	return specfile.Digest(fmt.Sprintf("%q", settings))
}

// NewStamp is for a check of the commit that ends now.
func NewStamp(p *project.Project, commit string, config project.Config) Stamp {
	return Stamp{Commit: commit, At: p.Now().UTC(), Settings: SettingsOf(config)}
}

// Answer is what one check found of one requirement.
type Answer struct {
	Stamp
	Status   Status    `json:"status"`
	Problems []Problem `json:"problems,omitempty"`
	Flaky    []string  `json:"flaky,omitempty"`
	Origin
	// Basis stands for the wording and the tests that were checked.
	Basis string `json:"basis"`
}

// Failure is a check that ended in a [RunError].
type Failure struct {
	Stamp
	Cause string `json:"cause"`
}

// IsFor reports whether the answer is about this wording of a requirement, with these tests as they are typed.
func (a Answer) IsFor(digest string, tests []string) bool { return a.Basis == basisOf(digest, tests) }

func basisOf(digest string, tests []string) string {
	return specfile.Digest(digest + "\n" + strings.Join(slices.Sorted(slices.Values(tests)), "\n"))
}

// ReadLast reads the note. One that cannot be read is empty.
func ReadLast(p *project.Project) Last {
	var last Last
	data, err := textfile.ReadFile(p.CheckNote())
	if err != nil || json.Unmarshal(data, &last) != nil {
		return Last{}
	}
	return last
}

// Remember notes the answers of a check.
func Remember(ctx context.Context, p *project.Project, stamp Stamp, request Request, result Result) error {
	return updateLast(ctx, p, func(earlier Last) Last {
		answers := map[string]Answer{}
		if len(request.Names) > 0 && earlier.Answers != nil {
			answers = earlier.Answers
		}
		for _, r := range result.Requirements {
			if r.Status != Untested {
				answers[r.ID] = answerOf(r, stamp, earlier.Answers[r.ID])
			}
		}
		return Last{Answers: answers}
	})
}

// answerOf keeps the first bad commit that an earlier check found for the same failure at the same commit.
func answerOf(r Requirement, stamp Stamp, earlier Answer) Answer {
	answer := Answer{
		Stamp: stamp, Status: r.Status, Problems: r.Problems, Flaky: r.Flaky, Origin: r.Origin, Basis: r.basis,
	}
	isRepeat := earlier.Commit == stamp.Commit && earlier.Settings == stamp.Settings &&
		earlier.Basis == r.basis && earlier.Status == r.Status
	if isRepeat && r.Since == "" && r.Note == "" {
		answer.Origin = earlier.Origin
	}
	return answer
}

// RememberFailure notes that the tests told nothing at a commit. The earlier answers stay.
func RememberFailure(ctx context.Context, p *project.Project, stamp Stamp, failure *RunError) error {
	return updateLast(ctx, p, func(last Last) Last {
		last.Failure = &Failure{Stamp: stamp, Cause: failure.Cause}
		return last
	})
}

func updateLast(ctx context.Context, p *project.Project, update func(Last) Last) error {
	held, err := p.Lock(ctx, "last-check", nil)
	if err != nil {
		return err
	}
	defer held.Release()
	return textfile.Replace(p.CheckNote(), []byte(jsonline.String(update(ReadLast(p)))+"\n"))
}
