package mcp

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"dotclaude/internal/view"
)

const (
	specPrefix = "dotclaude://specs/"
	markdown   = "text/markdown"
)

func (s *server) addResources(protocol *sdk.Server) {
	protocol.AddResourceTemplate(&sdk.ResourceTemplate{
		Name: "living-spec", URITemplate: specPrefix + "{capability}", MIMEType: markdown,
		Description: "The requirements that one capability of the project meets today.",
	}, s.readSpec)
	protocol.AddReceivingMiddleware(s.listSpecs)
}

// listSpecs fills the library's empty list from the files, which any archive or checkout changes.
func (s *server) listSpecs(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		asked, isList := request.(*sdk.ListResourcesRequest)
		if err != nil || !isList {
			return result, err
		}
		list := result.(*sdk.ListResourcesResult)
		list.Resources = append(list.Resources, s.specs(ctx, asked)...)
		return list, nil
	}
}

// specs returns none outside a project: hosts ask as they start, and would take an error for a broken server.
func (s *server) specs(ctx context.Context, request *sdk.ListResourcesRequest) []*sdk.Resource {
	p, err := locate(ctx, s, request, nil)
	if errors.Is(err, errNeedsRoots) {
		p, err = s.findInRoots() // a list cannot ask for them
	}
	if err != nil {
		return nil
	}
	var specs []*sdk.Resource
	for _, capability := range view.Capabilities(p) {
		specs = append(specs, &sdk.Resource{
			URI: specPrefix + capability, Name: capability, MIMEType: markdown,
			Description: "The living spec of " + capability + ".",
		})
	}
	return specs
}

func (s *server) readSpec(ctx context.Context, request *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	p, err := locate(ctx, s, request, request.Params.InputResponses)
	if errors.Is(err, errNeedsRoots) {
		return &sdk.ReadResourceResult{InputRequests: rootsRequest()}, nil
	}
	if err != nil {
		return nil, err
	}
	uri := request.Params.URI
	text, err := view.LivingSpec(p, strings.TrimPrefix(uri, specPrefix))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, sdk.ResourceNotFoundError(uri)
	}
	if err != nil {
		return nil, err
	}
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: uri, MIMEType: markdown, Text: text}}}, nil
}
