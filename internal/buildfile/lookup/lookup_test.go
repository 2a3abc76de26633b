package lookup

import (
	"context"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

type forge struct {
	engine.Remote
	asked *string
}

func (f forge) Refs(_ context.Context, r engine.Repository) (engine.Refs, error) {
	if *f.asked = r.Address; r.Head {
		return engine.Refs{"HEAD": {Commit: "tip"}}, nil
	}
	return engine.Refs{"refs/tags/v1": {Commit: "one"}, "refs/tags/v1.2.0": {Commit: "one"}, "refs/heads/next/docs": {Commit: "two"}}, nil
}

func TestRawAddresses(t *testing.T) {
	const github = "https://raw.githubusercontent.com/acme/elm/"
	for address, want := range map[string][3]string{
		github + "v1/a/b.sh":                          {github + "one/a/b.sh", "v1.2.0", "acme/elm"},
		github + "refs/heads/next/docs/b.sh":          {github + "two/b.sh", "next/docs", "acme/elm"},
		github + "HEAD/b.sh":                          {github + "tip/b.sh", "", "acme/elm"},
		"https://github.com/acme/elm/raw/v1/b":        {"https://github.com/acme/elm/raw/one/b", "v1.2.0", "acme/elm"},
		"https://git.example/a/b/c/-/raw/next/docs/d": {"https://git.example/a/b/c/-/raw/two/d", "next/docs", "https://git.example/a/b/c.git"},
		"https://git.example/a/b/raw/tag/v1/d":        {"https://git.example/a/b/raw/commit/one/d", "v1.2.0", "https://git.example/a/b.git"},
	} {
		var got [3]string
		raw, ok := ParseRaw(address)
		var err error
		if got[0], got[1], err = raw.AtCommit(t.Context(), forge{asked: &got[2]}); !ok || err != nil || got != want {
			t.Errorf("%s gives %q (%t, %v), want %q", address, got, ok, err, want)
		}
	}
	if _, ok := ParseRaw("https://files.example/a/b/raw/c/d"); ok {
		t.Error("any host with /raw/ is taken for a forge")
	}
}

func TestMoves(t *testing.T) {
	for location, want := range map[string]bool{
		"elm-1.2.zip": false, "20240131/elm.zip": false, "elm_1_84_0.zip": false, "a/b/releases/download/r7/elm": false,
		"get?u=demo&v=1.8.0&id=1234567": true, "get?version=1.8.0": false, "get?filepath=a/elm-1.2.jar": false, "elm-1.2.zip?channel=latest": true,
		"elm-1.2.zip?x=1": false, "api/1.0/export": true, "current/elm-1.2.zip": true, "setup_3.12.x": true, "debian/pool/main/e/elm_1.9.1.tar.xz": false,
		"elm-x86_64-glibc2.17.tar.gz": true, "elm-ubuntu22.04.zip": true, "elm-1.2-ubuntu22.04.zip": false, "elm-musl-1.2.3.zip": false, "a/musl-1.2.tar.gz": false,
		"elm.zip": true, "v2/elm-x86_64.tar.bz2": true, "elm-1.2-SNAPSHOT.zip": true, "a/b/archive/refs/heads/1.2.zip": true,
		"a/b/releases/latest/download/elm-1.2": true, "ubuntu/22.04/elm.deb": true, "v1.29.0/bin/elm": false, "elm-amd64.7z": true, "elm-x86_64.7z": true,
	} {
		if got := Moves("https://10.1.2.3/" + location); got != want {
			t.Errorf("%s: got %t", location, got)
		}
	}
}
