package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// account is what Claude Code has cached about the login. Whatever cannot be read counts as the lowest tier.
type account struct {
	tier      string
	subagents int
}

const baseSubagents = 5

func (p Places) account() account {
	dir := cmp.Or(p.getenv("CLAUDE_CONFIG_DIR"), p.getenv("HOME"))
	state, _ := os.ReadFile(filepath.Join(dir, ".claude.json"))
	login := gjson.GetBytes(state, "oauthAccount")
	found := account{tier: "standard", subagents: baseSubagents}
	tier := cmp.Or(p.getenv("CLAUDE_CODE_RATE_LIMIT_TIER"), login.Get("organizationRateLimitTier").Str)
	switch {
	case strings.HasSuffix(tier, "max_5x"):
		found.tier = "max5x"
		found.subagents = 10
	case strings.HasSuffix(tier, "max_20x"):
		found.tier = "max20x"
		found.subagents = 20
	}
	return found
}
