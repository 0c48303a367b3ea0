package plugin

import (
	"strings"

	"dotclaude/internal/text/frontmatter"
)

// Prefix starts the name of each skill and agent on a host other than Claude Code, as in dotclaude-quick.
const Prefix = Name + "-"

// Dialect is how a host other than Claude Code differs in the words of skills and agents.
type Dialect struct {
	// Host is its name, as `dotclaude run --host` takes it.
	Host string
	// Invoke is what a user types before a skill's name, such as "$" or "/".
	Invoke string
	// Arguments is the host's placeholder for the words after a skill's name, if it has one.
	Arguments string
}

// Text is a skill or an agent in a dialect. The host adds its own front matter.
type Text struct {
	Name, Description, Body string
	// Role is zero for a skill.
	Role Agent
}

// Skill returns what a user types for a skill, given its short name.
func (d Dialect) Skill(name string) string { return d.Invoke + Prefix + name }

// Skills returns the skills of the workflow. The others work on Claude Code's own files.
func (d Dialect) Skills() ([]Text, error) {
	note, err := d.render("fragments/host.md")
	if err != nil {
		return nil, err
	}
	var skills []Text
	for _, name := range strings.Fields("specify plan implement review merge accept archive quick run adopt") {
		skill, err := d.text(name, "skills/"+name+"/SKILL.md")
		if err != nil {
			return nil, err
		}
		skill.Body += "\n" + note
		skills = append(skills, skill)
	}
	return skills, nil
}

// Agents returns the agents that need no worktree of their own.
func (d Dialect) Agents() ([]Text, error) {
	entries, _ := source.ReadDir("agents") // the folder is embedded
	var agents []Text
	for _, entry := range entries {
		role, _ := FindAgent(strings.TrimSuffix(entry.Name(), ".md"))
		if role.Commits {
			continue
		}
		agent, err := d.text(role.Name, "agents/"+entry.Name())
		if err != nil {
			return nil, err
		}
		agent.Role = role
		agents = append(agents, agent)
	}
	return agents, nil
}

func (d Dialect) text(name, file string) (Text, error) {
	text, err := d.render(file)
	document := frontmatter.Parse(text)
	return Text{
		Name:        Prefix + name,
		Description: document.Field("description").Text(),
		Body:        strings.TrimSpace(document.Body) + "\n",
	}, err
}

func (d Dialect) render(file string) (string, error) {
	text, err := expandFor(file, asKit)
	arguments := d.Arguments
	if arguments == "" {
		arguments = "(the words that came with this skill's name in the user's message)"
	}
	words := strings.NewReplacer("/"+Name+":", d.Skill(""), Name+":", Prefix, "$ARGUMENTS", arguments, "$HOST", d.Host)
	return words.Replace(text), err
}
