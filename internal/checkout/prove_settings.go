package checkout

import (
	"context"
	"fmt"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/proof"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// This file says by which settings of `proof` a work is judged.

// ProofSettings returns the `proof` that the work is held to: the project's or, if that has been turned off since,
// the one of its first claim. Its Tests is empty if there is none.
func (k Work) ProofSettings(config project.Config) project.Proof {
	if terms := k.firstClaim().Terms; config.Proof.Tests == "" && terms != nil && terms.Tests != "" {
		return proof.SettingsOf(*terms)
	}
	return config.Proof
}

// HeldToProof reports whether the work has any such settings.
func (k Work) HeldToProof() bool { return k.ProofSettings(k.settings()).Tests != "" }

func (k Work) firstClaim() proof.Claimed { return proof.ClaimOf(store.Lineage(k.events, k.Package.ID)) }

// CommittedConfig reads config.yaml as HEAD has it in the work's home.
func (k Work) CommittedConfig(ctx context.Context) (project.Config, error) {
	entries, err := k.Home.Entries(ctx, "HEAD", []string{project.ConfigFile})
	if err != nil {
		return project.Config{}, err
	}
	return k.configOf(ctx, entries[project.ConfigFile])
}

// configOf reads a committed config.yaml. What is wrong with it shows once it is the project's.
func (k Work) configOf(ctx context.Context, entry string) (project.Config, error) {
	text, err := k.textOf(ctx, project.ConfigFile, entry)
	if textfile.AsFault(err) != nil {
		err = nil
	}
	config, _ := project.ParseConfig(text)
	return config, err
}

// doubtOwnSettings is for a branch that owns config.yaml. Its `proof` judges only later packages.
func (c *commands) doubtOwnSettings(ctx context.Context, edits []git.Edit) ([]store.Doubt, error) {
	edit, found := lists.Find(edits, func(edit git.Edit) bool { return edit.Path == project.ConfigFile })
	if !found || c.evidence.Detail.InPlace {
		return nil, nil
	}
	config, err := c.configOf(ctx, edit.After)
	change := proof.Changed(c.config.Proof, config.Proof)
	if err != nil || change == "" {
		return nil, err
	}
	return []store.Doubt{{
		Kind: store.DoubtWeakened, Requirements: c.Package.Satisfies, Message: "in the work's config.yaml, " + change,
	}}, nil
}

// CheckSameTests refuses to merge by another `proof.tests` than the one whose result was approved.
func (k Work) CheckSameTests() []store.Refusal {
	verified := k.Verified.Proof
	if verified == nil || verified.Command == k.ProofSettings(k.settings()).Tests {
		return nil
	}
	message := fmt.Sprintf("`proof.tests` has changed since %s was verified with `%s`",
		k.Package.Ref(), strings.TrimSpace(verified.Command))
	return []store.Refusal{store.CodeSpecChanged.Refusal(message, cmdline.Spec("verify", k.Package.Ref()))}
}
