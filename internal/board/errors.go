package board

import (
	"errors"
	"net/http"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/store"
)

// notFoundError says why a page does not exist.
type notFoundError string

func (e notFoundError) Error() string { return string(e) }

// errorPage returns the page and the HTTP status for a route that failed.
func errorPage(err error) (page, int) {
	if refused, ok := errors.AsType[*store.Refused](err); ok {
		reason := refused.Reasons[0]
		return messagePage("Not found", reason.Message, reason.Fix), http.StatusNotFound
	}
	if missing, ok := errors.AsType[notFoundError](err); ok {
		return messagePage("Not found", missing.Error(), ""), http.StatusNotFound
	}
	return messagePage("The store cannot be read", err.Error(), "dotclaude doctor"), http.StatusInternalServerError
}

func messagePage(title, message, fix string) page {
	body := h.Div(h.Class("blank"),
		h.H1(g.Text(title)),
		h.P(g.Text(sentence(message))),
		advice(fix),
		h.P(link("/", g.Text("Back to the overview"))),
	)
	return page{title: title, body: body}
}

// advice shows a refusal's fix, which is a command or else words.
func advice(fix string) g.Node {
	switch {
	case fix == "":
		return nil
	case strings.HasPrefix(fix, "dotclaude "):
		return h.P(command(fix))
	}
	return h.P(reasonText(sentence(fix)))
}
