// Package board shows the store as web pages. It only reads, through the functions that the commands use.
//
// The script in the browser asks for its page again every second, and patches in what differs. A page is rendered
// whole, unless nothing that it was made from has changed: see poll.go.
//
// A route has two halves. A loader, in the load files, reads what the page shows into a plain value. A renderer
// turns that value into HTML, and cannot reach the store.
//
// The HTML is built with gomponents, which escapes all text and attribute values. html/template is no option: its use
// of reflection keeps the linker from dropping unused methods, which adds 2 MB and slows every hook call.
package board

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strconv"
	"strings"
	"syscall"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
)

// policy lets a page load nothing but the board's own files, and run no inline script or style.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Reader opens the project for the time of one call. The board keeps no store open between requests, so it
// blocks no move, and follows a store that is created, restored or rebuilt.
type Reader func(ctx context.Context, read func(*workspace.Workspace) error) error

// Listen takes a port on the loopback address. For 0 it takes any free one.
func Listen(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("port %d is in use, perhaps by another board; "+
			"pick one with --port N, or any free one with --port 0", port)
	}
	return listener, err
}

// Serve answers requests until the context ends.
func Serve(ctx context.Context, listener net.Listener, reader Reader) error {
	server := &http.Server{
		Handler:           Handler(reader),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	stop := context.AfterFunc(ctx, func() {
		_ = server.Close() // a read that is cut off loses nothing
	})
	defer stop()
	err := server.Serve(listener)
	if !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Handler serves the board's pages.
func Handler(reader Reader) http.Handler {
	mux := http.NewServeMux()
	polls := newPolls()
	for pattern, route := range routes() {
		mux.Handle(pattern, pageHandler(reader, route, polls))
	}
	mux.Handle("/logs/{name}", logHandler(reader))
	mux.Handle("/board.css", assetHandler(styles, "text/css"))
	mux.Handle("/board.js", assetHandler(scripts, "text/javascript"))
	mux.Handle("/icon.svg", assetHandler(favicon, "image/svg+xml"))
	return guard(withoutTrailingSlash(mux))
}

// withoutTrailingSlash leads from /specs/ to /specs.
func withoutTrailingSlash(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		escaped := req.URL.EscapedPath()
		if escaped == "/" || !strings.HasSuffix(escaped, "/") {
			next.ServeHTTP(w, req)
			return
		}
		target := path.Clean(escaped) // it has one slash at its start, so it names no other host
		if req.URL.RawQuery != "" {
			target += "?" + req.URL.RawQuery
		}
		// Not a permanent one, which a browser would keep for whatever has the port later.
		http.Redirect(w, req, target, http.StatusFound)
	})
}

// guard sets the security headers, and refuses a request that writes or that names another host.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		switch {
		// A site can point a name of its own at 127.0.0.1, but cannot make the browser send another Host.
		case !isLoopback(req.Host):
			http.Error(w, "The board answers only for localhost or a loopback address.", http.StatusForbidden)
		case req.Method != http.MethodGet && req.Method != http.MethodHead:
			header.Set("Allow", "GET, HEAD")
			http.Error(w, "The board only reads. Moves are made on the command line.", http.StatusMethodNotAllowed)
		default:
			next.ServeHTTP(w, req)
		}
	})
}

func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || (err == nil && address.IsLoopback())
}

// projectHeader has the identity of the project, by which the script knows that another has taken the port.
// It is empty if the project cannot be opened.
const projectHeader = "Dotclaude-Project"

func identityOf(p *project.Project) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(p.Main))) }

func pageHandler(reader Reader, route route, polls *polls) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		address := req.URL.RequestURI()
		if last, current := polls.current(address, req.Header.Get("If-None-Match")); current {
			w.Header().Set(projectHeader, last.identity)
			setTag(w, last.tag)
			w.WriteHeader(http.StatusNotModified)
			return
		}
		began := time.Now()
		var l loader
		// The renderer stays zero if the project cannot be opened, and the error page then names no project.
		var r renderer
		var shown page
		err := reader(req.Context(), func(ws *workspace.Workspace) (err error) {
			l = newLoader(req.Context(), ws)
			l.watchRoute(req)
			r = l.renderer()
			shown, err = route(l, r, req)
			return err
		})
		status := http.StatusOK
		if err != nil {
			shown, status = errorPage(err)
		}
		body := r.liveDocument(shown)
		if err == nil {
			polls.remember(address, tagOf(body), l, began)
		}
		w.Header().Set(projectHeader, r.identity)
		send(w, req, status, "text/html", body)
	}
}

func tagOf(body string) string { return fmt.Sprintf(`"%.12x"`, sha256.Sum256([]byte(body))) }

func setTag(w http.ResponseWriter, tag string) {
	w.Header().Set("ETag", tag)
	w.Header().Set("Cache-Control", "no-cache")
}

// send tags the body with its digest, so that a page that has not changed costs the browser nothing.
func send(w http.ResponseWriter, req *http.Request, status int, contentType, body string) {
	tag := tagOf(body)
	setTag(w, tag)
	if status == http.StatusOK && req.Header.Get("If-None-Match") == tag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	w.Header().Set("Content-Type", contentType+"; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write([]byte(body)) // it fails only if the browser has disconnected
}
