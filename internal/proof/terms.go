package proof

import (
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/store"
)

// TermsOf returns what a change's packages are held to now, or nil if the project sets neither `proof` nor `review`.
func TermsOf(config project.Config, spec store.Spec) *store.Terms {
	if config.Proof.Tests == "" && config.Review == "" {
		return nil
	}
	terms := &store.Terms{
		Tests: config.Proof.Tests, Files: config.Proof.Files, Reports: config.Proof.Reports, Review: config.Review,
		Config: specfile.Digest(config.Text), Type: spec.Type, Verify: spec.Verify,
	}
	for _, requirement := range spec.Requirements {
		if specfile.Untested(requirement.Text) != "" {
			terms.Untested = append(terms.Untested, requirement.Digest)
		}
	}
	return terms
}

// SettingsOf returns the `proof` that some terms had.
func SettingsOf(terms store.Terms) project.Proof {
	return project.Proof{Set: true, Tests: terms.Tests, Files: terms.Files, Reports: terms.Reports}
}

// Claimed is what a package was held to at its first claim.
type Claimed struct {
	// Terms is nil if the project had none then.
	Terms *store.Terms
	// Verify is the package's own command.
	Verify string
}

// ClaimOf reads that from a package's lineage. It is zero for one that was never claimed.
func ClaimOf(lineage []store.Event) Claimed {
	var claimed Claimed
	verify := ""
	for _, event := range lineage {
		if event.Brief != nil {
			verify = event.Brief.Verify
		}
		if event.Is(store.MoveImplement) && claimed.Verify == "" {
			claimed.Verify = verify
		}
		if claimed.Terms == nil {
			claimed.Terms = event.Terms
		}
	}
	return claimed
}

// Standing is what a package is held to now.
type Standing struct {
	Proof project.Proof
	// Spec has the texts of its requirements.
	Spec    store.Spec
	Package store.Package
}

// weakened returns a doubt for each thing that may ask less of the work than it did at the claim.
// Nothing can tell which of two commands asks more, unless one is the other with another behind `&&`.
func weakened(then Claimed, now Standing) []store.Doubt {
	var doubts []store.Doubt
	add := func(requirements []string, format string, args ...any) {
		message := "since the first claim, " + fmt.Sprintf(format, args...)
		doubts = append(doubts, store.Doubt{Kind: store.DoubtWeakened, Requirements: requirements, Message: message})
	}
	own := now.Package.Satisfies
	if mayAskLess(then.Verify, now.Package.Verify) {
		add(own, "the verify command went from `%s` to `%s`", then.Verify, now.Package.Verify)
	}
	terms := then.Terms
	if terms == nil {
		return doubts
	}
	isAlsoOwn := terms.Verify == then.Verify && now.Spec.Verify == now.Package.Verify
	if mayAskLess(terms.Verify, now.Spec.Verify) && !isAlsoOwn {
		add(own, "the change's verify command went from `%s` to `%s`", terms.Verify, now.Spec.Verify)
	}
	was, is := terms.Type.OrDefault(), now.Spec.Type.OrDefault()
	if is.AsksLessThan(was) {
		add(own, "the change's type went from %s to %s", was, is)
	}
	for _, r := range now.Spec.Requirements {
		reason := specfile.Untested(r.Text)
		if reason != "" && slices.Contains(own, r.ID()) && !slices.Contains(terms.Untested, r.Digest) {
			add([]string{r.ID()}, "it was exempted from proof, or reworded while exempt: %s", shorten(reason))
		}
	}
	if change := Changed(SettingsOf(*terms), now.Proof); terms.Tests != "" && change != "" {
		add(own, "%s", change)
	}
	return doubts
}

func mayAskLess(was, is string) bool {
	rest, extends := strings.CutPrefix(is, was+" && ")
	return was != "" && was != is && (!extends || strings.ContainsAny(rest, "|;\n") || strings.Contains(rest, " & "))
}

// Changed says how the settings of `proof` differ, or returns "".
func Changed(was, is project.Proof) string {
	switch {
	case was.Equal(is):
		return ""
	case is.Tests == "":
		return "`proof` was turned off"
	case was.Tests != is.Tests:
		return fmt.Sprintf("`proof.tests` went from `%s` to `%s`", was.Tests, is.Tests)
	case !slices.Equal(was.Files, is.Files):
		return fmt.Sprintf("`proof.files` went from %q to %q", was.Files, is.Files)
	}
	return fmt.Sprintf("`proof.reports` went from %q to %q", was.Reports, is.Reports)
}
