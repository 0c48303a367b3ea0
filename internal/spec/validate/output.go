package validate

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/provenance"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
)

// withCommittedOutput leaves out what a merge added to its work, if a command that is not committed wrote in it.
// Nobody who reads the pull request could see where those files come from.
func withCommittedOutput(
	ctx context.Context, repository git.Git, base string, rounds []provenance.Round,
) ([]provenance.Round, error) {
	if !slices.ContainsFunc(rounds, func(round provenance.Round) bool { return len(round.Merge.Writers) > 0 }) {
		return rounds, nil
	}
	committed, err := committedCommands(ctx, repository, base)
	isUncommitted := func(command string) bool { return !committed[strings.TrimSpace(command)] }
	return lists.Map(rounds, func(round provenance.Round) provenance.Round {
		if slices.ContainsFunc(round.Merge.Writers, isUncommitted) {
			return round.WithoutOutput()
		}
		return round
	}), err
}

// committedCommands returns those of HEAD's config.yaml and of the base's last versions, since the base may have
// changed a command after the merge ran it.
func committedCommands(ctx context.Context, repository git.Git, base string) (map[string]bool, error) {
	head, err := repository.Entries(ctx, "HEAD", []string{project.ConfigFile})
	if err != nil {
		return nil, err
	}
	older, err := repository.PatchesOf(ctx, project.ConfigFile, "--max-count=20", base)
	if err != nil {
		return nil, err
	}
	versions := []string{head[project.ConfigFile]}
	for _, step := range provenance.StepsByPath(older)[project.ConfigFile] {
		versions = append(versions, step.After)
	}
	commands := map[string]bool{}
	for _, version := range versions {
		text, err := repository.Blob(ctx, version)
		if err != nil {
			return nil, err
		}
		config, _ := project.ParseConfig(text) // the faults of the current one are reported elsewhere
		commands[strings.TrimSpace(config.Prepare)] = true
		commands[strings.TrimSpace(config.Generate)] = true
		for _, shared := range config.Shared {
			commands[strings.TrimSpace(shared.Rebuild)] = true
		}
	}
	return commands, nil
}
