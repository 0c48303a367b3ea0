// Package transcript reads how full a conversation's context is from Claude Code's transcript of it.
package transcript

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Reply describes the model's latest reply.
type Reply struct {
	Model string
	// Tokens is the size of the request that it answered: input, cache writes and cache reads.
	Tokens int64
}

// OfAgent returns the path of a subagent's transcript, given the session's.
func OfAgent(session, agentID string) string {
	return filepath.Join(strings.TrimSuffix(session, ".jsonl"), "subagents", "agent-"+agentID+".jsonl")
}

// LastReply reads a transcript from its end. Before the first reply it returns the zero Reply.
func LastReply(path string) (Reply, error) {
	file, err := os.Open(path)
	if err != nil {
		return Reply{}, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return Reply{}, err
	}
	// A tool result after the reply can be of any length, so the window grows until it contains a reply.
	for window := int64(64 << 10); ; window *= 8 {
		tail := make([]byte, min(window, size))
		if _, err := file.ReadAt(tail, size-int64(len(tail))); err != nil {
			return Reply{}, err
		}
		lines := bytes.Split(tail, []byte("\n"))
		if window < size {
			lines = lines[1:] // the window may start in the middle of a line
		}
		for _, line := range slices.Backward(lines) {
			reply := parse(line)
			if reply.Tokens > 0 {
				return reply, nil
			}
		}
		if window >= size {
			return Reply{}, nil
		}
	}
}

// parse gives no tokens for a line that is only partly written, or that the host made up to report an error.
func parse(line []byte) Reply {
	if gjson.GetBytes(line, "type").Str != "assistant" || !gjson.ValidBytes(line) {
		return Reply{}
	}
	message := gjson.GetBytes(line, "message")
	usage := message.Get("usage")
	input := usage.Get("input_tokens").Int()
	cacheWrites := usage.Get("cache_creation_input_tokens").Int()
	cacheReads := usage.Get("cache_read_input_tokens").Int()
	return Reply{Model: message.Get("model").Str, Tokens: input + cacheWrites + cacheReads}
}
