// Package board shows the store as web pages. It only reads, through the functions that the commands use.
//
// Each page is rendered whole for each request. The script in the browser asks for its page again every
// second, and patches in what differs.
package board

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"dotclaude/internal/flow"
	"dotclaude/store"
)

//go:embed assets/board.css assets/board.js assets/icon.svg
var assets embed.FS

// policy lets a page load nothing but the board's own files, and run no inline script or style.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Reader opens the project for the time of one call. The board holds no store between requests, so it
// is in no move's way, and follows a store that is created, restored or rebuilt.
type Reader func(ctx context.Context, read func(*flow.Flow) error) error

// Listen takes a port on the loopback address. For 0 it takes any free one.
func Listen(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("port %d is in use, perhaps by another board; pick one with --port N, or any free one with --port 0", port)
	}
	return listener, err
}

// Serve answers requests until the context ends.
func Serve(ctx context.Context, listener net.Listener, reader Reader) error {
	server := &http.Server{Handler: Handler(reader), ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // a read that is cut off loses nothing
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Handler serves the board's pages.
func Handler(reader Reader) http.Handler {
	mux := http.NewServeMux()
	for pattern, render := range map[string]func(view, *http.Request) (page, error){
		"/{$}":     func(v view, r *http.Request) (page, error) { return v.overview(r.URL.Query().Has("all")) },
		"/changes": func(v view, r *http.Request) (page, error) { return v.changes(r.URL.Query().Get("page")) },
		"/changes/{change}": func(v view, r *http.Request) (page, error) {
			return v.changeNamed(r.PathValue("change"))
		},
		"/changes/{change}/{package}": func(v view, r *http.Request) (page, error) {
			return v.pkg(r.PathValue("change") + "/" + r.PathValue("package"))
		},
		"/specs":              func(v view, _ *http.Request) (page, error) { return v.specs(), nil },
		"/specs/{capability}": func(v view, r *http.Request) (page, error) { return v.spec(r.PathValue("capability")) },
		"/requirements/{id}":  func(v view, r *http.Request) (page, error) { return v.requirement(r.PathValue("id")) },
		"/search":             func(v view, r *http.Request) (page, error) { return v.search(r.URL.Query()) },
		"/":                   func(view, *http.Request) (page, error) { return page{}, notFound("the board has no such page") },
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { servePage(w, r, reader, render) })
	}
	for name, kind := range map[string]string{"board.css": "text/css", "board.js": "text/javascript", "icon.svg": "image/svg+xml"} {
		mux.HandleFunc("/"+name, func(w http.ResponseWriter, r *http.Request) { send(w, r, http.StatusOK, kind, asset(name)) })
	}
	return guard(mux)
}

func asset(name string) string {
	data, _ := assets.ReadFile("assets/" + name) // it is embedded
	return string(data)
}

func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		switch {
		// A site can point a name of its own at 127.0.0.1, but cannot make the browser send another Host.
		case !loopback(r.Host):
			http.Error(w, "The board answers only for localhost or a loopback address.", http.StatusForbidden)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			header.Set("Allow", "GET, HEAD")
			http.Error(w, "The board only reads. Moves are made on the command line.", http.StatusMethodNotAllowed)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func loopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || (err == nil && address.IsLoopback())
}

// notFound is a page that does not exist.
type notFound string

func (e notFound) Error() string { return string(e) }

func servePage(w http.ResponseWriter, r *http.Request, reader Reader, render func(view, *http.Request) (page, error)) {
	var v view
	var shown page
	status := http.StatusOK
	err := reader(r.Context(), func(f *flow.Flow) (err error) {
		v = newView(r.Context(), f)
		shown, err = render(v, r)
		return err
	})
	if refused, ok := errors.AsType[*store.Refused](err); ok {
		status, shown = http.StatusNotFound, failure("Not found", refused.Reasons[0].Message, refused.Reasons[0].Fix)
	} else if missing, ok := errors.AsType[notFound](err); ok {
		status, shown = http.StatusNotFound, failure("Not found", missing.Error(), "")
	} else if err != nil {
		status, shown = http.StatusInternalServerError, failure("The store cannot be read", err.Error(), "dotclaude doctor")
	}
	send(w, r, status, "text/html", string(v.document(shown)))
}

// send tags the body with its digest, so that a page that has not changed costs the browser nothing.
func send(w http.ResponseWriter, r *http.Request, status int, kind, body string) {
	tag := fmt.Sprintf(`"%.12x"`, sha256.Sum256([]byte(body)))
	w.Header().Set("ETag", tag)
	w.Header().Set("Cache-Control", "no-cache")
	if status == http.StatusOK && r.Header.Get("If-None-Match") == tag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	w.Header().Set("Content-Type", kind+"; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write([]byte(body)) // the reader has gone
}
