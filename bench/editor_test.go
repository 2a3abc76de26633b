//go:build unix

package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
)

// editorAnswers returns the wait from starting the language server to a file's diagnostics, and that from each edit to the next.
func editorAnswers(b *testing.B, binary, dir, name string) (first, later *contender) {
	var fresh *editor
	first = &contender{do: func() { fresh = openEditor(b, binary, dir, name) }, after: func() { fresh.close() }}
	running := openEditor(b, binary, dir, name)
	b.Cleanup(running.close)
	return first, &contender{do: running.edit}
}

// An editor has one file open in a language server of its own.
type editor struct {
	b         *testing.B
	server    *exec.Cmd
	conn      *jsonrpc2.Conn
	uri, text string
	version   int
	answered  chan int // the version of each of the file's diagnostics
}

func openEditor(b *testing.B, binary, dir, name string) *editor {
	uriOf := func(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }
	e := &editor{b: b, server: exec.Command(binary, "lsp"), uri: uriOf(filepath.Join(dir, name)), version: 1, answered: make(chan int, 100)}
	text, readErr := os.ReadFile(filepath.Join(dir, name))
	in, inErr := e.server.StdinPipe()
	out, outErr := e.server.StdoutPipe()
	e.check(errors.Join(readErr, inErr, outErr, e.server.Start()))
	pipes := struct {
		io.Reader
		io.WriteCloser
	}{out, in}
	e.text, e.conn = string(text), jsonrpc2.NewConn(b.Context(), jsonrpc2.NewBufferedStream(pipes, jsonrpc2.VSCodeObjectCodec{}), e)
	e.check(e.conn.Call(b.Context(), "initialize", json.RawMessage(`{"rootUri": `+quoted(uriOf(dir))+`}`), nil))
	e.send("didOpen", fmt.Sprintf(`{"textDocument": {"uri": %s, "version": 1, "text": %s}}`, quoted(e.uri), quoted(e.text)))
	return e
}

func (e *editor) edit() {
	e.version, e.text = e.version+1, e.text+"\n"
	e.send("didChange", fmt.Sprintf(`{"textDocument": {"uri": %s, "version": %d}, "contentChanges": [{"text": %s}]}`, quoted(e.uri), e.version, quoted(e.text)))
}

// send tells the server of the current version, and waits for its diagnostics.
func (e *editor) send(method, params string) {
	e.check(e.conn.Notify(e.b.Context(), "textDocument/"+method, json.RawMessage(params)))
	for version := 0; version != e.version; {
		select {
		case version = <-e.answered:
		case <-e.conn.DisconnectNotify():
			e.b.Fatal("the server has ended")
		}
	}
}

// Handle implements [jsonrpc2.Handler].
func (e *editor) Handle(_ context.Context, _ *jsonrpc2.Conn, message *jsonrpc2.Request) {
	var published struct {
		URI     string
		Version int
	}
	if message.Params != nil && json.Unmarshal(*message.Params, &published) == nil && published.URI == e.uri {
		e.answered <- published.Version
	}
}

func (e *editor) close() {
	e.check(e.server.Process.Kill())
	<-e.conn.DisconnectNotify()
	_ = e.server.Wait() // it has been killed
}

func (e *editor) check(err error) {
	if err != nil {
		e.b.Fatal(err)
	}
}

func quoted(text string) string {
	data, _ := json.Marshal(text) // a string always has an encoding
	return string(data)
}
