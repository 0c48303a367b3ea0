package board

import (
	"context"
	"crypto/sha256"
	"encoding/base64"

	"dotclaude/internal/flow"
	m "dotclaude/internal/markup"
)

// Export returns the overview and each open change as one page that has no script and loads nothing,
// and how many changes that is.
func Export(ctx context.Context, f *flow.Flow) (html string, changes int, err error) {
	v := newView(ctx, f)
	open, err := v.openChanges()
	if err != nil {
		return "", 0, err
	}
	v.exported = map[string]bool{}
	for _, change := range open {
		v.exported[change.ID] = true
	}
	whole, err := v.overview(true)
	if err != nil {
		return "", 0, err
	}
	v.depth = 1
	parts := []m.HTML{whole.body}
	for _, change := range open {
		body, err := v.change(change)
		if err != nil {
			return "", 0, err
		}
		parts = append(parts, m.El("article.exported", body))
	}
	style := asset("board.css")
	digest := sha256.Sum256([]byte(style))
	head := m.Join(
		m.El("meta", m.Attrs{"http-equiv", "Content-Security-Policy",
			"content", "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'; base-uri 'none'; form-action 'none'"}),
		m.El("style", m.HTML(style)))
	bar := m.El("span.stamp", "As of ", v.now.Format("2 Jan 2006, 15:04 MST"))
	return string(v.frame(page{title: "Board", body: m.Join(parts)}, head, bar)), len(open), nil
}
