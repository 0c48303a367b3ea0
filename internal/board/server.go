// Package board shows the store as web pages. It only reads, through the functions that the commands use.
//
// Each page is rendered whole for each request. The script in the browser asks for its page again every
// second, and patches in what differs.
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
	"strconv"
	"strings"
	"syscall"
	"time"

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
	for pattern, route := range routes() {
		mux.Handle(pattern, pageHandler(reader, route))
	}
	mux.Handle("/board.css", assetHandler(styles, "text/css"))
	mux.Handle("/board.js", assetHandler(scripts, "text/javascript"))
	mux.Handle("/icon.svg", assetHandler(favicon, "image/svg+xml"))
	return guard(mux)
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

func pageHandler(reader Reader, route route) http.HandlerFunc {
	return func(w http.ResponseWriter, req *http.Request) {
		// The renderer stays zero if the project cannot be opened, and the error page then names no project.
		var r renderer
		var shown page
		err := reader(req.Context(), func(ws *workspace.Workspace) (err error) {
			l := newLoader(req.Context(), ws)
			r = l.renderer()
			shown, err = route(l, r, req)
			return err
		})
		status := http.StatusOK
		if err != nil {
			shown, status = errorPage(err)
		}
		send(w, req, status, "text/html", r.liveDocument(shown))
	}
}

// send tags the body with its digest, so that a page that has not changed costs the browser nothing.
func send(w http.ResponseWriter, req *http.Request, status int, contentType, body string) {
	tag := fmt.Sprintf(`"%.12x"`, sha256.Sum256([]byte(body)))
	w.Header().Set("ETag", tag)
	w.Header().Set("Cache-Control", "no-cache")
	if status == http.StatusOK && req.Header.Get("If-None-Match") == tag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	w.Header().Set("Content-Type", contentType+"; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write([]byte(body)) // it fails only if the browser has disconnected
}
