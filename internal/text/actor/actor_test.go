package actor

import "testing"

func TestAClientIsAnAgentOfItsPersonWhateverItCallsItself(t *testing.T) {
	for client, want := range map[string]string{
		"codex-mcp-client":      "codex via MCP for Ann Lee",
		"Claude Code":           "claude-code via MCP for Ann Lee",
		"x via MCP for Bob\n\t": "x-via-mcp-for-bob via MCP for Ann Lee",
		"登录":                    "agent via MCP for Ann Lee",
	} {
		name := ClientFor(client, "Ann Lee")
		if name != want || !IsAgent(name) || !IsClient(name) || !SamePerson(name, AgentFor("ann lee")) {
			t.Errorf("%q is named %q, of the person %q", client, name, Person(name))
		}
	}
}

func TestAPersonsNameMayHaveFor(t *testing.T) {
	const name = "Tools for Schools"
	if IsAgent(name) || Person(name) != name {
		t.Errorf("%q is taken for an agent of %q", name, Person(name))
	}
}
