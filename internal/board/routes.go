package board

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"dotclaude/internal/view/search"
)

// route answers one request: it loads what the page shows, and then renders it.
type route func(l loader, r renderer, req *http.Request) (page, error)

// routes maps each pattern of [http.ServeMux] to its page.
func routes() map[string]route {
	return map[string]route{
		"/{$}":                        overviewRoute,
		"/changes":                    changesRoute,
		"/changes/{change}":           changeRoute,
		"/changes/{change}/{package}": packageRoute,
		"/runs":                       runsRoute,
		"/runs/{change}":              runRoute,
		"/specs":                      specsRoute,
		"/specs/{capability}":         specRoute,
		"/requirements/{id}":          requirementRoute,
		"/search":                     searchRoute,
		"/":                           unknownRoute,
	}
}

func overviewRoute(l loader, r renderer, req *http.Request) (page, error) {
	data, err := l.overview(req.URL.Query().Has("all"))
	if err != nil {
		return page{}, err
	}
	return r.overviewPage(data), nil
}

func changesRoute(l loader, r renderer, req *http.Request) (page, error) {
	data, err := l.changes(cmp.Or(req.URL.Query().Get("page"), "1"))
	if err != nil {
		return page{}, err
	}
	return r.changesPage(data), nil
}

func changeRoute(l loader, r renderer, req *http.Request) (page, error) {
	data, err := l.changeNamed(req.PathValue("change"))
	if err != nil {
		return page{}, err
	}
	l.watchChange(data.Change)
	l.watchWork(data.Packages...)
	return r.changePage(data), nil
}

func packageRoute(l loader, r renderer, req *http.Request) (page, error) {
	data, err := l.packageNamed(req.PathValue("change") + "/" + req.PathValue("package"))
	if err != nil {
		return page{}, err
	}
	l.watchChange(data.pkg.Change)
	l.watchWork(data.pkg)
	return r.packagePage(data), nil
}

func runsRoute(l loader, r renderer, req *http.Request) (page, error) {
	data, err := l.runList(req.URL.Query().Has("all"))
	if err != nil {
		return page{}, err
	}
	return r.runsPage(data), nil
}

func runRoute(l loader, r renderer, req *http.Request) (page, error) {
	data, err := l.runNamed(req.PathValue("change"))
	if err != nil {
		return page{}, err
	}
	return r.runPage(data), nil
}

func specsRoute(l loader, r renderer, _ *http.Request) (page, error) {
	list, err := l.specList()
	if err != nil {
		return page{}, err
	}
	return r.specsPage(list), nil
}

func specRoute(l loader, r renderer, req *http.Request) (page, error) {
	spec, err := l.specDetail(req.PathValue("capability"))
	if err != nil {
		return page{}, err
	}
	return r.specPage(spec), nil
}

func requirementRoute(l loader, r renderer, req *http.Request) (page, error) {
	history, err := l.comparedHistory(req.PathValue("id"))
	if err != nil {
		return page{}, err
	}
	return r.requirementPage(history), nil
}

// maxHits is how many results a search shows.
const maxHits = 50

func searchRoute(l loader, r renderer, req *http.Request) (page, error) {
	values := req.URL.Query()
	query := search.Query{Text: strings.TrimSpace(values.Get("q")), Limit: maxHits}
	if query.Text == "" {
		return r.emptySearchPage(), nil
	}
	if slices.Contains(search.Kinds(), values.Get("kind")) {
		query.Kind = values.Get("kind")
	}
	query.Page = searchPageNumber(values)
	result, err := search.Find(l.ctx, l.ws, query)
	if err != nil {
		return page{}, err
	}
	return r.searchPage(query, result), nil
}

func unknownRoute(loader, renderer, *http.Request) (page, error) {
	return page{}, notFoundError("the board has no such page")
}
