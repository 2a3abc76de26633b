// Package remotetest stands in for the network in the fixtures of network rules.
package remotetest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

// A World is an [engine.Remote] with fixed answers. What it does not list is absent.
type World struct {
	// Files has the content of each URL, Images each manifest by NAME:TAG or NAME@DIGEST with the
	// name spelt out, and Repositories the refs at each address.
	Files        map[string]string
	Images       map[string]*engine.Manifest
	Repositories map[string]engine.Refs
	// Histories has the commits at each address.
	Histories map[string]engine.History
	// Silent has the URLs, images and addresses for which there is no answer.
	Silent []string
}

// Load reads the world that a fixture describes in its remote.json. It returns nil if there is none.
func Load(t *testing.T, dir string) engine.Remote {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "remote.json"))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	var w World
	if err := errors.Join(err, json.Unmarshal(data, &w)); err != nil {
		t.Fatal(err)
	}
	return w
}

func find[T any](w World, answers map[string]T, key string) (T, error) {
	answer, ok := answers[key]
	switch {
	case slices.Contains(w.Silent, key):
		return answer, errors.New("the server was silent")
	case !ok:
		return answer, &engine.Refusal{Host: "the server", Status: 404}
	}
	return answer, nil
}

// Get implements [engine.Remote].
func (w World) Get(_ context.Context, r engine.Request) ([]byte, error) {
	content, err := find(w, w.Files, r.URL)
	if r.Limit > 0 && int64(len(content)) > r.Limit {
		return nil, engine.ErrTooLarge
	}
	return []byte(content), err
}

// Download implements [engine.Remote].
func (w World) Download(ctx context.Context, r engine.Request, to io.Writer) error {
	content, err := w.Get(ctx, r)
	if err == nil {
		_, err = to.Write(content[r.Offset:])
	}
	return err
}

// Digest implements [engine.Remote].
func (w World) Digest(ctx context.Context, image string) (string, error) {
	manifest, err := w.Manifest(ctx, image)
	if err != nil {
		return "", err
	}
	return manifest.Digest, nil
}

// Manifest implements [engine.Remote].
func (w World) Manifest(_ context.Context, image string) (*engine.Manifest, error) {
	return find(w, w.Images, image)
}

// Refs implements [engine.Remote].
func (w World) Refs(_ context.Context, repository engine.Repository) (engine.Refs, error) {
	return find(w, w.Repositories, repository.Address)
}

// History implements [engine.HistoryRemote].
func (w World) History(_ context.Context, repository engine.Repository) (engine.History, error) {
	return find(w, w.Histories, repository.Address)
}
