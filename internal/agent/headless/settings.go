package headless

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"dotclaude/internal/sys/textfile"
)

// ReadSettings reads a host's settings, which are JSON that may have comments. A missing file has none.
func ReadSettings(path string) (gjson.Result, error) {
	data, err := textfile.ReadBytes(path, 16*textfile.MiB)
	if errors.Is(err, fs.ErrNotExist) {
		return gjson.Result{}, nil
	}
	if err != nil {
		return gjson.Result{}, err
	}
	text, err := textfile.Decode(path, data)
	if err != nil || strings.TrimSpace(text) == "" {
		return gjson.Result{}, err
	}
	plain, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		return gjson.Result{}, fmt.Errorf("read %s: %w", path, err)
	}
	return gjson.ParseBytes(plain), nil
}

// PickSettings returns those of the settings that have one of the paths, such as "security.auth".
func PickSettings(settings gjson.Result, paths ...string) map[string]any {
	picked := map[string]any{}
	for _, path := range paths {
		if value := settings.Get(path); value.Exists() {
			PutSetting(picked, path, value.Value())
		}
	}
	return picked
}

// PutSetting sets the value at such a path.
func PutSetting(settings map[string]any, path string, value any) {
	key, rest, nested := strings.Cut(path, ".")
	if !nested {
		settings[key] = value
		return
	}
	inner, found := settings[key].(map[string]any)
	if !found {
		inner = map[string]any{}
		settings[key] = inner
	}
	PutSetting(inner, rest, value)
}
