package drive

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/headless"
)

// apiError is a request to the model that failed.
type apiError struct {
	// kind is the host's name for it, and status is HTTP's, or 0.
	kind   string
	status int64
	text   string
}

// retried returns the error of an api_retry event.
func retried(event gjson.Result) *apiError {
	kind, status := event.Get("error").Str, event.Get("error_status").Int()
	if status == 0 && kind == "unknown" {
		return &apiError{kind: "server_error", text: "the connection to the API failed"}
	}
	return &apiError{kind: kind, status: status, text: fmt.Sprintf("the API answered %d (%s)", status, kind)}
}

// end returns what the error means for the run. One that may lie in this conversation, such as a prompt that is too
// long, is a crash.
func (e apiError) end() headless.End {
	switch e.kind {
	case "authentication_failed", "billing_error", "model_not_found":
		return headless.Unusable
	case "rate_limit", "overloaded", "server_error":
		return headless.Limited
	}
	if end := headless.EndOfStatus(e.status); end != headless.Crashed {
		return end
	}
	// An account's own cap on spending is a plain 400, which only its words tell from others.
	if strings.Contains(e.text, "API usage limits") {
		return headless.Unusable
	}
	return headless.Crashed
}
