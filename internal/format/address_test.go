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
