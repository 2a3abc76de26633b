// Package lsp is the language server. One goroutine owns all its state: it takes the messages
// that have arrived, lints what they touched, and then waits for more.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"runtime/debug"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/reporters"
)

// ErrNoShutdown says that the client left without the request that the protocol asks for first.
var ErrNoShutdown = errors.New("the client left without asking for a shutdown")

// pollEvery is how often the disk is looked at while nobody types. Not every editor can watch files.
const pollEvery = 500 * time.Millisecond

type server struct {
	conn    *jsonrpc2.Conn
	options workspace.Options
	version string
	folders []string
	// hoverKind is the markup that the client wants.
	hoverKind string

	projects  map[string]*project  // by root
	documents map[string]*document // by URI

	initialized, shutDown bool
}

// An inbox queues messages for the server's goroutine.
type inbox chan *jsonrpc2.Request

func (in inbox) Handle(_ context.Context, _ *jsonrpc2.Conn, message *jsonrpc2.Request) { in <- message }

// Serve speaks the protocol on a stream until the client leaves.
func Serve(ctx context.Context, stream io.ReadWriteCloser, options workspace.Options, version string) error {
	// Each keystroke makes garbage while the heap stays the same, so collect less often.
	defer debug.SetGCPercent(debug.SetGCPercent(300))
	messages := make(inbox, 256)
	s := &server{options: options, version: version, projects: map[string]*project{}, documents: map[string]*document{}}
	s.conn = jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(stream, jsonrpc2.VSCodeObjectCodec{}), messages)
	defer s.closeProjects()
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for left := false; !left; {
		select {
		case message := <-messages:
			if left = message.Method == "exit"; !left {
				s.receive(ctx, message)
			}
		case <-poll.C:
			for _, p := range s.projects {
				p.due = p.due || p.stale()
			}
		case <-s.conn.DisconnectNotify():
			left = len(messages) == 0
		case <-ctx.Done():
			return nil
		}
		if len(messages) == 0 && !left { // keystrokes that arrive together cost one run
			s.lintDue(ctx)
		}
	}
	if !s.shutDown {
		return ErrNoShutdown
	}
	return nil
}

func (s *server) receive(ctx context.Context, message *jsonrpc2.Request) {
	var p params
	var err error
	if message.Params != nil {
		err = json.Unmarshal(*message.Params, &p)
	}
	switch {
	case err != nil:
		s.refuse(ctx, message, jsonrpc2.CodeInvalidParams, err.Error())
	case !s.initialized && message.Method != "initialize":
		s.refuse(ctx, message, codeNotInitialized, "the server is not initialized")
	case s.shutDown:
		s.refuse(ctx, message, jsonrpc2.CodeInvalidRequest, "the server has shut down")
	case message.Notif:
		s.note(ctx, message.Method, p)
	default:
		s.answer(ctx, message, p)
	}
}

func (s *server) note(ctx context.Context, method string, p params) {
	switch doc := s.documents[p.TextDocument.URI]; {
	case method == "textDocument/didOpen":
		s.open(ctx, p)
	case method == "workspace/didChangeWatchedFiles", method == "workspace/didChangeConfiguration":
		for _, project := range s.projects {
			project.due, project.relist = true, true
		}
	case doc == nil:
	case method == "textDocument/didChange":
		doc.change(p)
	case method == "textDocument/didSave":
		doc.touch()
		doc.project.relist = true
	case method == "textDocument/didClose":
		delete(s.documents, doc.uri)
		doc.close()
	}
}

func (s *server) answer(ctx context.Context, request *jsonrpc2.Request, p params) {
	s.lintDue(ctx)
	doc := s.documents[p.TextDocument.URI]
	switch request.Method {
	case "initialize":
		reply(ctx, s, request, s.initialize(p))
	case "shutdown":
		s.shutDown = true
		reply(ctx, s, request, json.RawMessage("null"))
	case "textDocument/hover":
		reply(ctx, s, request, doc.hover(p.Position, s.hoverKind))
	case "textDocument/codeAction":
		reply(ctx, s, request, doc.actions(ctx, p.Range, p.Context.Only))
	default:
		s.refuse(ctx, request, jsonrpc2.CodeMethodNotFound, "lockcheck does not answer "+request.Method)
	}
}

func (s *server) initialize(p params) initializeResult {
	s.initialized, s.hoverKind = true, markdown
	if kinds := p.Capabilities.TextDocument.Hover.ContentFormat; len(kinds) > 0 && kinds[0] != markdown {
		s.hoverKind = plainText // a rule's page reads well as it is written
	}
	uris := []string{p.RootURI}
	for _, folder := range p.WorkspaceFolders {
		uris = append(uris, folder.URI)
	}
	for _, uri := range uris {
		if folder := pathOf(uri); folder != "" {
			s.folders = append(s.folders, folder)
		}
	}
	return initializeResult{
		Capabilities: capabilities{Sync: syncOptions{OpenClose: true, Change: incrementalSync, Save: true}, Hover: true, CodeAction: true},
		ServerInfo:   serverInfo{Name: "lockcheck", Version: s.version},
	}
}

func (s *server) lintDue(ctx context.Context) {
	for _, p := range s.projects {
		if !p.due || s.shutDown {
			continue
		}
		publications, err := p.lint(ctx)
		for _, publication := range publications {
			notify(ctx, s, "textDocument/publishDiagnostics", publication)
		}
		if p.isNews(err) {
			s.show(ctx, err)
		}
	}
}

func (s *server) closeProjects() {
	for _, p := range s.projects {
		p.Close()
	}
}

func (s *server) show(ctx context.Context, err error) {
	notify(ctx, s, "window/showMessage", shownMessage{levelError, "lockcheck: " + unlinked(reporters.Plain(err.Error()))})
}

// unlinked keeps a repository's text from becoming a link in a message. In VS Code a link can run a command.
func unlinked(text string) string { return strings.ReplaceAll(text, "](", "] (") }

// A write fails only once the client has left, which the loop finds out for itself.

func reply[T any](ctx context.Context, s *server, request *jsonrpc2.Request, result T) {
	_ = s.conn.Reply(ctx, request.ID, result)
}

func notify[T any](ctx context.Context, s *server, method string, params T) {
	_ = s.conn.Notify(ctx, method, params)
}

func (s *server) refuse(ctx context.Context, message *jsonrpc2.Request, code int64, why string) {
	if !message.Notif {
		_ = s.conn.ReplyWithError(ctx, message.ID, &jsonrpc2.Error{Code: code, Message: why})
	}
}
