package skills

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

const (
	// BriefingBudget bounds the briefing, in bytes. Claude Code moves a hook's text to a file past
	// 10,000 characters, and other subjects share those.
	BriefingBudget = 4000
	// briefDescription is how many characters of a description the briefing gives.
	briefDescription = 300
)

// CountHostUse counts a use of the skill that Claude Code has just run for a command.
// It reports false for a skill that is not in the library, such as a plugin's, and where there is no store.
func (l *Library) CountHostUse(ctx context.Context, command string) (Skill, bool, error) {
	if !l.hasStore() {
		return Skill{}, false, nil
	}
	skills := Discover(l.Places).Skills
	skill, found := lists.Find(skills, func(s Skill) bool { return s.HostName != "" && s.HostName == command })
	if !found { // Claude Code also takes the name key as an alias of the folder
		skill, found = lists.Find(skills, func(s Skill) bool { return s.HostName != "" && s.Name == command })
	}
	if !found {
		return Skill{}, false, nil
	}
	if _, err := l.apply(ctx, skill, store.SkillLoad); err != nil {
		return Skill{}, false, err
	}
	return skill, true, nil
}

func (l *Library) hasStore() bool {
	return l.project != nil && textfile.Exists(l.project.Path(project.StoreFile))
}

// Briefing tells a new session the skills in rank order, within BriefingBudget. A project without a store
// has no ranks to tell, so it gets one only if it has a skill of its own that Claude Code cannot see.
func (l *Library) Briefing(ctx context.Context) string {
	offered := slices.DeleteFunc(Discover(l.Places).Visible(), func(s Skill) bool { return s.UserOnly })
	unseen := func(s Skill) bool { return s.Scope == Project && s.HostName == "" }
	if len(offered) == 0 || (!l.hasStore() && !slices.ContainsFunc(offered, unseen)) {
		return ""
	}
	var text strings.Builder
	text.WriteString("Skills, with those first that have served this project best (from dotclaude). " +
		"A name alone is one of the Skill tool's.\n")
	const more = "And %d more: find them with `dotclaude skill search <words>`.\n"
	const roomForMore = len(more) + len("100000")
	for i, entry := range l.rank(ctx, offered) {
		line := briefLine(entry.Skill)
		if text.Len()+len(line)+roomForMore > BriefingBudget {
			fmt.Fprintf(&text, more, len(offered)-i)
			break
		}
		text.WriteString(line)
	}
	return text.String()
}

func briefLine(skill Skill) string {
	if skill.HostName != "" {
		return "- " + oneLine(skill.HostName) + "\n"
	}
	about := Shorten(skill.Name, nameLimit) + ": " + Shorten(skill.Description, briefDescription)
	about = strings.TrimSuffix(about, ": ")
	return "- " + about + " (load it with `" + oneLine(skill.Command("load")) + "`)\n"
}

// Shorten cuts a text to at most limit characters, of which the last then shows the cut.
func Shorten(text string, limit int) string {
	runes := []rune(text)
	if len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
