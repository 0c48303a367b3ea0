package skills

import "dotclaude/store"

// The reasons to refuse that only the skill library has.
const (
	// CodeUnknownSkill is for a name that no skill has.
	CodeUnknownSkill store.Code = "unknown-skill"
	// CodeBadName is for a name that breaks the specification's rules, or an edit that would change the name.
	CodeBadName store.Code = "bad-name"
	// CodeNameTaken is for a name or a folder that another skill has.
	CodeNameTaken store.Code = "name-taken"
	// CodeArchived is for a name that a skill in the archive has.
	CodeArchived store.Code = "archived"
	// CodePinned is for a pinned skill, which cannot be archived.
	CodePinned store.Code = "pinned"
	// CodeNotInProject is for a skill that is personal or reached through a symlink, and so cannot be archived.
	CodeNotInProject store.Code = "not-in-project"
	// CodeSandbox is for a skill whose file Claude Code's sandbox protects.
	CodeSandbox store.Code = "sandbox"
	// CodeNotMoved is for a skill that the curator failed to move to the archive.
	CodeNotMoved store.Code = "not-moved"
)
