package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"dotclaude/internal/text/jsonline"
)

const (
	// maxLine bounds one message.
	maxLine = 4 << 20
	// lastAnswers is how long calls may still take after the input has ended, as when a script pipes them in.
	lastAnswers = time.Second
)

// stdio stands between the streams and the library, which would end the session at a malformed line. It answers such
// a line itself, and passes the others on.
type stdio struct {
	mu  sync.Mutex
	out io.Writer
	// unanswered counts the calls that were passed on, less the responses.
	unanswered atomic.Int64
}

// newStdio starts to read. It calls ended when the input has.
func newStdio(in io.Reader, out io.Writer, ended func()) sdk.Transport {
	s := &stdio{out: out}
	reader, writer := io.Pipe()
	go func() {
		s.filter(bufio.NewReaderSize(in, maxLine), writer)
		for began := time.Now(); s.unanswered.Load() > 0 && time.Since(began) < lastAnswers; {
			time.Sleep(10 * time.Millisecond)
		}
		ended()
		writer.Close()
	}()
	return &sdk.IOTransport{Reader: reader, Writer: s, MaxLineLength: -1}
}

func (s *stdio) filter(in *bufio.Reader, library io.Writer) {
	for {
		line, err := in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = in.ReadSlice('\n')
			}
			s.reject(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over %d bytes", maxLine))
			line = nil
		}
		line = bytes.TrimSpace(line)
		if len(line) > 0 && s.admit(line) {
			_, _ = fmt.Fprintf(library, "%s\n", line) // it fails only once the session is over
		}
		if err != nil {
			return
		}
	}
}

// admit reports whether the line is one message, and otherwise answers it.
func (s *stdio) admit(line []byte) bool {
	if !json.Valid(line) {
		s.reject(nil, jsonrpc.CodeParseError, "the line is not JSON")
		return false
	}
	if line[0] != '{' {
		s.reject(nil, jsonrpc.CodeInvalidRequest, "a message is one JSON object; batches are not supported")
		return false
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		s.reject(idOf(line), jsonrpc.CodeInvalidRequest, err.Error())
		return false
	}
	switch message := message.(type) {
	case *jsonrpc.Request:
		if message.IsCall() {
			s.unanswered.Add(1)
		}
	case *jsonrpc.Response:
		if message.Result == nil && message.Error == nil {
			s.reject(idOf(line), jsonrpc.CodeInvalidRequest, "the message has no method")
			return false
		}
	}
	return true
}

// idOf returns the id of a malformed message, or nil if it has no valid one.
func idOf(line []byte) any {
	var message struct{ ID any }
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber()
	_ = decoder.Decode(&message) // then it has none
	switch message.ID.(type) {
	case string, json.Number:
		return message.ID
	}
	return nil
}

func (s *stdio) reject(id any, code int64, message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	response := map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: message}}
	_ = jsonline.Write(s.out, response) // a host that is gone also closes the input
}

// Write takes one whole message from the library.
func (s *stdio) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	message, _ := jsonrpc.DecodeMessage(line) // the library encoded it
	if _, answers := message.(*jsonrpc.Response); answers {
		defer s.unanswered.Add(-1)
	}
	return s.out.Write(line)
}

// Close leaves stdout to the end of the process.
func (s *stdio) Close() error { return nil }
