package depot

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lockcheck/lockcheck/internal/remote"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/internal/results/zenodo"
	"github.com/lockcheck/lockcheck/internal/results/zenodo/zenodotest"
)

var metadata = Metadata{"creators": []byte(`[{"name": "Example Lab"}]`)}.With("title", "Moths").With("upload_type", "dataset").With("description", "Counts.")

// A bench is a stand-in for Zenodo, and a directory for journals.
type bench struct {
	*zenodotest.Server
	t   *testing.T
	dir string
}

func newBench(t *testing.T) bench {
	b := bench{zenodotest.New(t), t, t.TempDir()}
	t.Setenv(zenodo.URLVariable, b.URL)
	t.Setenv(TokenVariable, zenodotest.Token+"\n")
	return b
}

func (b bench) open() (*Deposit, error) {
	account, err := NewAccount(vaibify.Zenodo, remote.New(remote.Options{AllowPrivateHosts: true}), b.t.Logf)
	if err != nil {
		return nil, err
	}
	return account.Open(b.dir, "moths")
}

// run is one run of a command that deposits files, each of which holds its own name.
func (b bench) run(publish bool, names ...string) error {
	ctx := b.t.Context()
	d, err := b.open()
	if err != nil {
		return err
	}
	defer d.Close()
	draft, err := d.Resume(ctx)
	if err == nil && draft == nil {
		draft, err = d.Begin(ctx, metadata)
	}
	if err != nil || draft.Published {
		return err
	}
	var uploads []Upload
	for _, name := range names {
		upload, _ := NewUpload(name, func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(name)), nil })
		uploads = append(uploads, upload)
	}
	if err := d.Fill(ctx, draft, uploads...); err != nil || !publish {
		return err
	}
	if _, err := d.Publish(ctx); err != nil {
		return err
	}
	_, err = d.Confirm(ctx, d.Journal.Files...)
	return err
}

// want holds an error to a text, or to being nil, and the server to a summary of its depositions.
func (b bench) want(err error, text, depositions string) {
	b.t.Helper()
	if (err == nil) != (text == "") || !strings.Contains(fmt.Sprint(err), text) || strings.Contains(fmt.Sprint(err), zenodotest.Token) {
		b.t.Errorf("the error is %v, want %q", err, text)
	}
	var got []string
	for _, d := range b.Depositions() {
		got = append(got, fmt.Sprint(d.Published, d.Files))
	}
	if strings.Join(got, ", ") != depositions {
		b.t.Errorf("the depositions are %s, want %s", got, depositions)
	}
}

// once has a function stand in for the first request with a method and a path's end.
func (b bench) once(method, suffix string, instead func(w http.ResponseWriter, r *http.Request, serve http.Handler)) {
	var done atomic.Bool
	b.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		if r.Method == method && strings.HasSuffix(r.URL.Path, suffix) && !done.Swap(true) {
			instead(w, r, serve)
		} else {
			serve.ServeHTTP(w, r)
		}
	})
}

// asOwner does what the owner might on Zenodo's own pages.
func (b bench) asOwner(method, path, content string) {
	call := remote.Call{Method: method, URL: b.URL + path, Token: zenodotest.Token, Body: strings.NewReader(content), Size: int64(len(content))}
	if answer, err := remote.New(remote.Options{AllowPrivateHosts: true}).Send(b.t.Context(), call); err != nil || answer.Status >= 300 {
		b.t.Fatal(err, answer.Status)
	}
}

func gatewayTimeout(w http.ResponseWriter, r *http.Request, serve http.Handler) {
	serve.ServeHTTP(httptest.NewRecorder(), r)
	w.WriteHeader(http.StatusGatewayTimeout)
}

func TestLostAnswers(t *testing.T) {
	b := newBench(t)
	b.once("POST", "/depositions", gatewayTimeout)
	b.want(b.run(true, "a", "b c#"), "run the same command again", "false map[]")
	b.once("PUT", "/b c#", gatewayTimeout)
	b.want(b.run(true, "a", "b c#"), "uploading b c#", "false map[a:a b c#:b c#]")
	b.Requests()
	b.once("POST", "/publish", gatewayTimeout)
	b.want(b.run(true, "a", "b c#"), "", "true map[a:a b c#:b c#]")
	if asked := strings.Join(b.Requests(), " "); strings.Contains(asked, "/api/files/") {
		t.Errorf("a file was sent again: %s", asked)
	}
	b.want(b.run(true, "a"), "", "true map[a:a b c#:b c#]")
}

func TestOnlyOurFilesAreRemoved(t *testing.T) {
	b := newBench(t)
	b.want(b.run(false, "a", "b"), "", "false map[a:a b:b]")
	b.asOwner("PUT", "/api/files/1002/notes", "mine")
	b.want(b.run(true, "a"), "holds notes, which lockcheck did not put there", "false map[a:a b:b notes:mine]")
	b.asOwner("DELETE", fmt.Sprintf("/api/deposit/depositions/1002/files/%x", "notes"), "")
	b.once("PUT", "/c", func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		b.asOwner("PUT", "/api/files/1002/a", "meanwhile")
		serve.ServeHTTP(w, r)
	})
	b.want(b.run(true, "a", "c"), "so it was not published", "false map[a:meanwhile c:c]")
	b.want(b.run(true, "a", "c"), "", "true map[a:a c:c]")
}

func TestDamagedUploadIsSentAgain(t *testing.T) {
	b := newBench(t)
	b.once("PUT", "/a", func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		r.Body = io.NopCloser(strings.NewReader("x"))
		serve.ServeHTTP(w, r)
	})
	b.want(b.run(true, "a"), "and was sent 1 with", "false map[a:x]")
	b.once("PUT", "/a", func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	b.want(b.run(true, "a"), "", "true map[a:a]")
}

func TestDeletedDraftAndDamagedJournal(t *testing.T) {
	b := newBench(t)
	b.want(b.run(false, "a"), "", "false map[a:a]")
	b.asOwner("DELETE", "/api/deposit/depositions/1002", "")
	b.want(b.run(true, "b"), "", "true map[b:b]")
	b.once("GET", "/depositions/1004", func(w http.ResponseWriter, r *http.Request, _ http.Handler) { http.NotFound(w, r) })
	b.want(b.run(true, "b"), "may be published", "true map[b:b]")
	d, err := b.open()
	if err != nil {
		t.Fatal(err)
	}
	d.Close()
	if err := os.WriteFile(d.path, []byte("{"), 0o666); err != nil {
		t.Fatal(err)
	}
	b.want(b.run(true, "b"), "cannot be read", "true map[b:b]")
}

func TestTokenStaysWithTheService(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s went elsewhere", r.URL) }))
	defer elsewhere.Close()
	b := newBench(t)
	b.once("POST", "/depositions", func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
	})
	b.want(b.run(true, "a"), "answered 307", "")
	b.once("POST", "/depositions", func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Error(w, fmt.Sprintf(`{"message": "not %s", "errors": [{"field": "license", "messages": ["Unknown."]}]}`, r.Header.Get("Authorization")), http.StatusBadRequest)
	})
	b.want(b.run(true, "a"), "not Bearer ***\nlicense: Unknown.\ncorrect .zenodo.json", "")
	b.once("POST", "/depositions", func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		answer := httptest.NewRecorder()
		serve.ServeHTTP(answer, r)
		fmt.Fprint(w, strings.ReplaceAll(answer.Body.String(), b.URL, elsewhere.URL))
	})
	b.want(b.run(true, "a"), "the token is not sent there", "false map[]")
	t.Setenv(TokenVariable, "another-token")
	b.want(b.run(true, "a"), "deposit:write and deposit:actions", "false map[]")
}

func TestGuardSeesAcrossWrites(t *testing.T) {
	text := "TOKEN=" + zenodotest.Token + "\n"
	for size := 1; size <= len(text); size++ {
		for content, want := range map[string]bool{text: true, strings.Replace(text, "0\n", "1\n", 1): false} {
			guard := (&Account{token: zenodotest.Token}).Guard()
			_, err := io.CopyBuffer(guard, io.LimitReader(strings.NewReader(content), 1<<10), make([]byte, size))
			if guard.Tripped != want || (err != nil) != want {
				t.Errorf("%q in writes of %d: %v", content, size, err)
			}
		}
	}
}
