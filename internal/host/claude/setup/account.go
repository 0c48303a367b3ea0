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
	dir := cmp.Or(p.getenv("CLAUDE_CONFIG_DIR"), p.getenv("HOME"))
	state, _ := os.ReadFile(filepath.Join(dir, ".claude.json"))
	login := gjson.GetBytes(state, "oauthAccount")
	found := account{
		tier:      "standard",
		subagents: baseSubagents,
		mythos:    p.offersMythos(login.Get("organizationUuid").Str),
	}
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

// offersMythos looks in the newest model catalog of the organization.
func (p Places) offersMythos(organization string) bool {
	catalog, err := os.ReadFile(p.newestCatalog(organization))
	if err != nil || !gjson.ValidBytes(catalog) {
		return false
	}
	model := gjson.GetBytes(catalog, `catalog.config.models.#(id=="`+mythos+`")`)
	return model.Exists() && !model.Get("disabled").Bool() && model.Get("section").Str != "deprecated"
}

// newestCatalog returns the path of the organization's model catalog that was written last, or "".
func (p Places) newestCatalog(organization string) string {
	dir := filepath.Join(p.Config, "cache", "model-catalog")
	entries, _ := os.ReadDir(dir)
	var newest string
	var newestTime time.Time
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), organization+"-") || filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		info, err := entry.Info()
		if err == nil && info.ModTime().After(newestTime) {
			newest = filepath.Join(dir, entry.Name())
			newestTime = info.ModTime()
		}
	}
	return newest
}
