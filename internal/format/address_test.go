package format_test

import (
	"testing"

	"github.com/lockcheck/lockcheck/internal/format"
)

func TestSpellingsOfOneRepository(t *testing.T) {
	for _, address := range []string{
		"https://git.example/Acme/Birch",
		"https://git.example/acme/birch.git/",
		"git+ssh://git@git.example/acme/birch.git#main",
		"https://user:p@ss@git.example/acme%2Fbirch?branch=a@b",
		"git@git.example:acme/birch.git",
	} {
		if got := format.BareAddress(address); got != "git.example/acme/birch" {
			t.Errorf("BareAddress(%q) = %q", address, got)
		}
	}
	for _, address := range []string{"acme/birch", "github:Acme/birch", "ssh://git@git.example:2222/group/acme/birch.git"} {
		if got := format.RepositoryName(address); got != "acme/birch" {
			t.Errorf("RepositoryName(%q) = %q", address, got)
		}
	}
}

func TestThisMachine(t *testing.T) {
	for address, want := range map[string]bool{
		"http://0.0.0.0:4873": true, "http://Host.Docker.Internal:4873/a": true, "http://ci:moss@[::1]:80": true, "::1": true,
		"localhost:${PORT:-80}/a": true, "127.0.1.1": true, "http://a.localhost?b": true,
		"http://127.0.0.1.h.example": false, "http://localhost@h.example": false, "http://h.example#@localhost": false,
		"http://10.0.0.1": false, "http://169.254.0.9": false, "": false,
	} {
		if got := format.IsThisMachine(format.Host(address)); got != want {
			t.Errorf("%q, whose host is %q: got %v", address, format.Host(address), got)
		}
	}
}
