package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
)

const (
	// statelessVersion is the first version of the protocol in which a server sends no requests. It answers a call
	// with what it needs, and the client calls again.
	statelessVersion = "2026-07-28"
	rootsKey         = "roots"
	rootsTimeout     = 5 * time.Second
)

// errNeedsRoots says that the call is to be answered with rootsRequest.
var errNeedsRoots = errors.New("the client has not named its roots")

func rootsRequest() sdk.InputRequestMap { return sdk.InputRequestMap{rootsKey: &sdk.ListRootsParams{}} }

// locate returns the project of the working folder, or else of the first of the client's roots that lies in one.
// responses are those that came with the request.
func locate[P sdk.Params](
	ctx context.Context, s *server, request *sdk.ServerRequest[P], responses sdk.InputResponseMap,
) (*project.Project, error) {
	p, err := project.Find(s.dir, s.getenv, time.Now)
	if !errors.Is(err, git.ErrNoRepository) {
		return p, err
	}
	if offers := request.ClientCapabilities(); offers == nil || offers.RootsV2 == nil {
		return s.findInRoots()
	}
	listed, answered := responses[rootsKey].(*sdk.ListRootsResult)
	if !answered {
		ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
		defer cancel()
		listed, err = request.Session.ListRoots(ctx, nil)
		if err != nil && len(responses) == 0 && request.ProtocolVersion() >= statelessVersion {
			return nil, errNeedsRoots
		}
		if err != nil {
			listed = &sdk.ListRootsResult{}
		}
	}
	s.roots.Store(&listed.Roots)
	return s.findInRoots()
}

func (s *server) findInRoots() (*project.Project, error) {
	var roots []*sdk.Root
	if known := s.roots.Load(); known != nil {
		roots = *known
	}
	for _, root := range roots {
		if root == nil {
			continue
		}
		uri, err := url.Parse(root.URI)
		if err != nil || uri.Scheme != "file" || uri.Path == "" || (uri.Host != "" && uri.Host != "localhost") {
			continue
		}
		if p, err := project.Find(uri.Path, s.getenv, time.Now); err == nil {
			return p, nil
		}
	}
	return nil, fmt.Errorf("neither %s nor a root of the client is in a git repository; "+
		"start the host in the project, or the server as `dotclaude mcp -C <project>`", s.dir)
}
