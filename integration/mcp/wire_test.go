package mcp

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",` +
	`"capabilities":{},"clientInfo":{"name":"wire","version":"1"}}}`

// wire is a server that gets lines as they are written here.
type wire struct {
	place
	server *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
}

func (p place) start(args ...string) wire {
	server := p.command("dotclaude", append([]string{"mcp"}, args...)...)
	server.Stderr = os.Stderr
	in, err := server.StdinPipe()
	p.ok(err)
	out, err := server.StdoutPipe()
	p.ok(err)
	p.ok(server.Start())
	deadline := time.AfterFunc(time.Minute, func() { _ = server.Process.Kill() })
	p.Cleanup(func() {
		deadline.Stop()
		_ = server.Process.Kill() // it has ended, unless the test failed
	})
	return wire{p, server, in, bufio.NewReader(out)}
}

func (w wire) send(line string) {
	w.Helper()
	_, err := fmt.Fprintln(w.in, line)
	w.ok(err)
}

// ask returns the next line of stdout, which must be a message.
func (w wire) ask(line string) object {
	w.Helper()
	w.send(line)
	answer, err := w.out.ReadBytes('\n')
	w.must(err == nil, "after %.200s: %v", line, err)
	message := w.decode(answer)
	w.same(message["jsonrpc"], "2.0")
	return message
}

// rest waits for the server to exit with 0, and returns the messages that were not read.
func (w wire) rest() (messages []object) {
	w.Helper()
	text, err := io.ReadAll(w.out)
	w.ok(err)
	w.ok(w.server.Wait())
	for line := range strings.Lines(string(text)) {
		messages = append(messages, w.decode([]byte(line)))
	}
	return messages
}

func toolCall(name, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":%q,"arguments":%s}}`,
		name, arguments)
}

func TestTheServerGoesOnAfterBadInput(t *testing.T) {
	w := newClaim(t, "echo to stdout; echo to stderr >&2").start()
	// Hosts try the newer handshake first.
	w.ask(`{"jsonrpc":"2.0","id":0,"method":"server/discover","params":{}}`)
	w.contains(w.ask(initialize)["result"], "instructions:")
	w.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	for _, bad := range []struct {
		line string
		id   any
		code int
	}{
		{`not json`, nil, -32700},
		{`{"jsonrpc":"2.0","id":7,`, nil, -32700},
		{`{} {}`, nil, -32700},
		{"\xff\x00", nil, -32700},
		{`null`, nil, -32600},
		{`[]`, nil, -32600},
		{`[` + toolCall("status", "{}") + `]`, nil, -32600},
		{`{"id":"a","method":"ping"}`, "a", -32600},
		{`{"jsonrpc":"2.0","id":7}`, 7, -32600},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, nil, -32600},
		{`{"jsonrpc":"2.0","id":7,"method":5}`, 7, -32600},
		{toolCall("search", `{"query":"`+strings.Repeat("a", 9<<20)+`"}`), nil, -32600},
		{`{"jsonrpc":"2.0","id":7,"method":"no/such"}`, 7, -32601},
		{`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":[]}`, 7, -32602},
		{toolCall("drop", `{}`), 7, -32602},
		{toolCall("verify", `{}`), 7, -32602},
		{toolCall("verify", `"P1"`), 7, -32602},
		{toolCall("verify", `{"package":1}`), 7, -32602},
		{toolCall("verify", `{"package":"P1","force":true}`), 7, -32602},
		{toolCall("verify", `{"package":"P1","wait_seconds":-1}`), 7, -32602},
		{toolCall("review", `{"package":"P1","verdict":"maybe"}`), 7, -32602},
		{toolCall("specify", `{"change":"../up"}`), 7, -32602},
		{toolCall("search", `{"query":"a","limit":0}`), 7, -32602},
	} {
		answer := w.ask(bad.line)
		failure, _ := answer["error"].(object)
		if failure["code"] != float64(bad.code) || fmt.Sprint(answer["id"]) != fmt.Sprint(bad.id) {
			t.Errorf("%.100s: got %v", bad.line, answer)
		}
		w.contains(w.ask(toolCall("status", `{"change":null}`))["result"], "id:greet")
	}
	w.contains(w.ask("\r\n " + toolCall("verify", `{"package":"P1"}`) + " \r")["result"], "to:verified")
	w.in.Close()
	w.same(len(w.rest()), 0)
}

func TestAHostDiscoversFirst(t *testing.T) {
	p := newClaim(t, "true")
	request := func(method, params, version string) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":0,"method":%q,"params":{%s"_meta":{`+
			`"io.modelcontextprotocol/protocolVersion":%q,"io.modelcontextprotocol/clientCapabilities":{},`+
			`"io.modelcontextprotocol/clientInfo":{"name":"wire","version":"1"}}}}`, method, params, version)
	}
	w := p.start()
	w.contains(w.ask(request("server/discover", "", "2026-07-28"))["result"], "instructions:")
	w.contains(w.ask(request("tools/call", `"name":"status",`, "2026-07-28"))["result"], "id:greet")
	w.in.Close()
	w.same(len(w.rest()), 0)

	// After an error it falls back to the older handshake.
	w = p.start()
	w.contains(w.ask(request("server/discover", "", "2099-01-01")), "error:")
	w.contains(w.ask(initialize), "protocolVersion:2025-06-18")
	w.contains(w.ask(toolCall("status", `{}`))["result"], "id:greet")
	w.in.Close()
	w.same(len(w.rest()), 0)
}

func TestTheEndOfTheServerEndsWhatItStarted(t *testing.T) {
	closeStdin := func(w wire) { w.in.Close() }
	terminate := func(w wire) { w.ok(w.server.Process.Signal(syscall.SIGTERM)) }
	for name, test := range map[string]struct {
		call string
		end  func(wire)
	}{
		"verify, closed stdin":  {toolCall("verify", `{"package":"P1"}`), closeStdin},
		"verify, signal":        {toolCall("verify", `{"package":"P1","wait_seconds":0}`), terminate},
		"commit, closed stdin":  {toolCall("commit", `{"paths":[".dotclaude"],"message":"Add"}`), closeStdin},
		"records, closed stdin": {toolCall("commit", `{"records":true}`), closeStdin},
	} {
		t.Run(name, func(t *testing.T) {
			signals := newFolder(t)
			slow := "sleep 300 & echo $$ $! >" + signals.dir + "/pids; wait"
			w := newClaim(t, slow).start()
			w.write(".git/hooks/pre-commit", "#!/bin/sh\n"+slow+"\n")
			w.ask(initialize)
			w.send(test.call)
			signals.awaitFile("pids")
			test.end(w)
			w.rest()
			for _, pid := range strings.Fields(signals.read("pids")) {
				w.eventually("process "+pid+" has ended", func() bool { return hasEnded(pid) })
			}
			w.same(w.sh("find .git -name 'index.lock'"), "")
			w.same(w.cli("spec", "show", "P1")["state"], "doing")
		})
	}
}

// hasEnded counts a zombie, which in a container may never be reaped.
func hasEnded(pid string) bool {
	stat, _ := os.ReadFile("/proc/" + pid + "/stat") // without /proc, kill tells
	return strings.Contains(string(stat), ") Z ") || exec.Command("sh", "-c", "kill -0 "+pid).Run() != nil
}
