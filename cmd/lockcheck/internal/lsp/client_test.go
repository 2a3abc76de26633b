package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/spf13/viper"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/rules"
)

// A client plays the editor.
type client struct {
	t         testing.TB
	root      string
	conn      *jsonrpc2.Conn
	published chan publication
	version   int
}

func newClient(t testing.TB, root string, extra ...*engine.Rule) *client {
	registry, err := engine.NewRegistry(append(rules.All(), extra...)...)
	if err != nil {
		t.Fatal(err)
	}
	near, far := net.Pipe()
	served := make(chan error)
	go func() {
		served <- Serve(context.Background(), far, workspace.Options{Registry: registry, Scalars: viper.New()}, "test")
	}()
	c := &client{t: t, root: root, published: make(chan publication, 1000)}
	c.conn = jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(near, jsonrpc2.VSCodeObjectCodec{}), c)
	call[initializeResult](c, "initialize", params{RootURI: uriOf(root)})
	t.Cleanup(func() {
		call[*struct{}](c, "shutdown", params{})
		c.notify("exit", params{})
		if err := errors.Join(<-served, c.conn.Close()); err != nil {
			t.Error(err)
		}
	})
	return c
}

func (c *client) Handle(_ context.Context, _ *jsonrpc2.Conn, message *jsonrpc2.Request) {
	var p publication
	if err := json.Unmarshal(*message.Params, &p); err != nil || message.Method != "textDocument/publishDiagnostics" {
		c.t.Errorf("%s %s: %v", message.Method, *message.Params, err)
	}
	c.published <- p
}

func call[T any](c *client, method string, p params) (result T) {
	if err := c.conn.Call(context.Background(), method, p, &result); err != nil {
		c.t.Fatal(err)
	}
	return result
}

func (c *client) notify(method string, p params) {
	if err := c.conn.Notify(context.Background(), method, p); err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) about(name string) params {
	var p params
	p.TextDocument.URI = uriOf(filepath.Join(c.root, name))
	return p
}

func (c *client) open(name, text string) {
	p := c.about(name)
	p.TextDocument.Text = text
	c.notify("textDocument/didOpen", p)
}

// edit replaces a range or, if that is nil, the whole text.
func (c *client) edit(name string, in *extent, text string) {
	p := c.about(name)
	c.version++
	p.TextDocument.Version, p.ContentChanges = c.version, []contentChange{{in, text}}
	c.notify("textDocument/didChange", p)
}

func (c *client) write(name, text string) {
	name = filepath.Join(c.root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
		c.t.Fatal(err)
	}
}

// await returns the next diagnostics of a file that have these codes.
func (c *client) await(name string, codes ...string) []diagnostic {
	c.t.Helper()
	return c.awaitSuch(name, func(p publication) bool {
		return slices.EqualFunc(p.Diagnostics, codes, func(d diagnostic, code string) bool { return d.Code == code })
	})
}

func (c *client) awaitSuch(name string, wanted func(publication) bool) []diagnostic {
	c.t.Helper()
	var last publication
	for giveUp := time.After(time.Minute); ; {
		select {
		case last = <-c.published:
			if last.URI == c.about(name).TextDocument.URI && wanted(last) {
				return last.Diagnostics
			}
		case <-giveUp:
			c.t.Fatalf("%s never got the diagnostics wanted; the last were %+v", name, last)
		}
	}
}
