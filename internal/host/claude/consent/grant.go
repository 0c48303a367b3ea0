package consent

import (
	"encoding/json"
	"fmt"

	"dotclaude/internal/sys/textfile"
)

// GrantVariable names the file that has the Grant of an agent, as JSON.
const GrantVariable = "DOTCLAUDE_GRANT"

// Grant is the consent that a user gives to one agent by typing `dotclaude run`.
type Grant struct {
	Worktree string `json:"worktree"`
	// Commands are what the agent may run as they are written.
	Commands []string `json:"commands"`
}

// ReadGrant reads the file that GrantVariable names.
func ReadGrant(path string) (Grant, error) {
	data, err := textfile.ReadBytes(path, 16*textfile.MiB)
	if err != nil {
		return Grant{}, err
	}
	var grant Grant
	if err := json.Unmarshal(data, &grant); err != nil {
		return Grant{}, fmt.Errorf("read %s: %w", path, err)
	}
	return grant, nil
}
