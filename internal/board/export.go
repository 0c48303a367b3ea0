package board

import (
	"context"
	"crypto/sha256"
	"encoding/base64"

	"dotclaude/internal/spec/workspace"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// Export returns the overview and each open change as one page that has no script and loads nothing,
// and how many changes that is.
func Export(ctx context.Context, ws *workspace.Workspace) (html string, changes int, err error) {
	l := newLoader(ctx, ws)
	overview, err := l.overview(true)
	if err != nil {
		return "", 0, err
	}
	var open []changeData
	for _, change := range overview.open {
		data, err := l.change(change)
		if err != nil {
			return "", 0, err
		}
		open = append(open, data)
	}
	return l.renderer().exportDocument(overview, open), len(open), nil
}

func (r renderer) exportDocument(overview overviewData, changes []changeData) string {
	r.exported = map[string]bool{}
	for _, data := range changes {
		r.exported[data.Change.ID] = true
	}
	body := g.Group{r.overviewPage(overview).body}
	r.depth = 1
	for _, data := range changes {
		body = append(body, h.Article(h.Class("exported"), r.changePage(data).body))
	}
	stamp := h.Span(h.Class("stamp"), g.Text("As of "+r.now.Format("2 Jan 2006, 15:04 MST")))
	return r.document(page{title: "Board", body: body}, inlineStyle(), stamp)
}

// inlineStyle is the style sheet, with a content security policy that allows nothing else.
func inlineStyle() g.Node {
	style := asset(styles)
	digest := sha256.Sum256([]byte(style))
	source := "'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
	exportPolicy := "default-src 'none'; style-src " + source + "; base-uri 'none'; form-action 'none'"
	return g.Group{
		h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content(exportPolicy)),
		h.StyleEl(g.Raw(style)),
	}
}
