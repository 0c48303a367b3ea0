package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// account is what Claude Code has cached about the login. Whatever cannot be read counts as not offered.
type account struct {
	tier      string
	subagents int
	mythos    bool
}

const baseSubagents = 5

func (p Places) account() account {
	state, _ := os.ReadFile(filepath.Join(cmp.Or(p.getenv("CLAUDE_CONFIG_DIR"), p.getenv("HOME")), ".claude.json"))
	login := gjson.GetBytes(state, "oauthAccount")
	found := account{tier: "standard", subagents: baseSubagents, mythos: p.offersMythos(login.Get("organizationUuid").Str)}
	switch tier := cmp.Or(p.getenv("CLAUDE_CODE_RATE_LIMIT_TIER"), login.Get("organizationRateLimitTier").Str); {
	case strings.HasSuffix(tier, "max_5x"):
		found.tier, found.subagents = "max5x", 10
	case strings.HasSuffix(tier, "max_20x"):
		found.tier, found.subagents = "max20x", 20
	}
	return found
}

// offersMythos looks in the newest model catalog of the organization.
func (p Places) offersMythos(organization string) bool {
	dir := filepath.Join(p.Config, "cache", "model-catalog")
	entries, _ := os.ReadDir(dir)
	newest, modified := "", time.Time{}
	for _, entry := range entries {
		ours := strings.HasPrefix(entry.Name(), organization+"-") && filepath.Ext(entry.Name()) == ".json"
		if info, err := entry.Info(); ours && err == nil && info.ModTime().After(modified) {
			newest, modified = entry.Name(), info.ModTime()
		}
	}
	catalog, _ := os.ReadFile(filepath.Join(dir, newest))
	model := gjson.GetBytes(catalog, `catalog.config.models.#(id=="`+mythos+`")`)
	return gjson.ValidBytes(catalog) && model.Exists() && !model.Get("disabled").Bool() && model.Get("section").Str != "deprecated"
}
