package project

import (
	"strings"

	"dotclaude/internal/text/frontmatter"
)

// OfflineVariable set to 1 is --offline for what takes no flag, such as a hook.
const OfflineVariable = "DOTCLAUDE_OFFLINE"

// Team is the key `team` of config.yaml.
type Team struct {
	// Remote names the git remote on which claims, names and numbers are shared. It is empty if they are not.
	Remote string
	// Line is that of the key, or 0 if there is none.
	Line int
}

// IsOffline reports whether moves go on without the team's remote.
func (p *Project) IsOffline() bool { return p.Offline || p.Getenv(OfflineVariable) == "1" }

func (r *configReader) team(field frontmatter.Field) Team {
	name := field.Text()
	isAddress := strings.ContainsAny(name, ": \t\n") || strings.IndexAny(name, "-./~") == 0
	if field.IsNull() || field.IsList() || field.HasEntries() || name == "" || isAddress {
		r.fault(field.Line, "`team` takes the name of a git remote, such as origin, and no address")
		name = ""
	}
	return Team{Remote: name, Line: field.Line}
}
