//go:build integration

package integration_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestNeovim(t *testing.T) {
	s := newSandbox(t)
	pinned := "FROM registry.example/alder:1@sha256:" + strings.Repeat("a", 64) + "\n"
	s.write("api/Dockerfile", pinned)
	s.write("web/Dockerfile", pinned)
	s.commit()
	home := t.TempDir()
	s.env = append(s.env, "LOCKCHECK="+lockcheck, "XDG_CACHE_HOME="+home, "XDG_DATA_HOME="+home, "XDG_STATE_HOME="+home)
	s.run(0, "nvim", "--headless", "--clean", "-n", "web/Dockerfile", "-c", "luafile "+filepath.Join(module, "integration/testdata/neovim/drive.lua"))
	if got := s.read("seen"); got != "IMG001 0:5-29\n"+pinned {
		t.Errorf("Neovim saw:\n%s", got)
	}
}
