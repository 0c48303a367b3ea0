package board

import (
	"embed"
	"io/fs"
	"net/http"
	"strings"
)

//go:embed assets/style assets/script assets/icon.svg
var assets embed.FS

// The patterns of the files that make up each asset.
const (
	styles  = "assets/style/*.css"
	scripts = "assets/script/*.js"
	favicon = "assets/icon.svg"
)

func assetHandler(pattern, contentType string) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		send(w, req, http.StatusOK, contentType, asset(pattern))
	}
}

// asset joins the embedded files that match a pattern, in the order of their names.
func asset(pattern string) string {
	names, _ := fs.Glob(assets, pattern) // the patterns are constants
	var joined strings.Builder
	for _, name := range names {
		data, _ := assets.ReadFile(name) // it is embedded
		joined.Write(data)
	}
	return joined.String()
}
