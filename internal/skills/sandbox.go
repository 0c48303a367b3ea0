package skills

import (
	"fmt"

	"dotclaude/internal/sys/sandbox"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
)

// checkSandbox refuses to save a skill where Claude Code's sandbox forbids it. The text has passed all checks, so it is
// kept for the user, who can save it with the command.
func (l *Library) checkSandbox(skill Skill, text, command string) error {
	if !sandbox.Active(l.options.Getenv) || !sandbox.Protects(skill.File()) {
		return nil
	}
	message := fmt.Sprintf("Claude Code's sandbox protects %s, so the skill was not saved", skill.File())
	if l.project == nil {
		return CodeSandbox.Refuse(message, "put the text in a file, and "+sandbox.Outside(command+" < FILE"))
	}
	draft := l.project.Private("skill-drafts/" + skill.Folder() + ".md")
	if err := textfile.Replace(draft, []byte(text)); err != nil {
		return fmt.Errorf("%s, nor kept as a draft: %w", message, err)
	}
	return CodeSandbox.Refuse(message+"; its text is kept in "+draft,
		"show the text, whose verification will run again, and "+sandbox.Outside(command+" < "+shell.Quote(draft)))
}
