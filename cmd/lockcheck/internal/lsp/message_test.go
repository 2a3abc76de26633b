package lsp

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
)

func TestAMessageHoldsNoLink(t *testing.T) {
	near, far := net.Pipe()
	connect := func(end net.Conn, messages inbox) *jsonrpc2.Conn {
		conn := jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(end, jsonrpc2.VSCodeObjectCodec{}), messages)
		t.Cleanup(func() { conn.Close() })
		return conn
	}
	shown := make(inbox, 1)
	connect(near, shown)
	s := &server{conn: connect(far, nil)}
	s.show(t.Context(), errors.New("cannot read [Repair](command:example.run)"))
	if got := string(*(<-shown).Params); !strings.Contains(got, "[Repair] (command:example.run)") {
		t.Errorf("the message was %s", got)
	}
}
