package remote

import (
	"os/exec"
	"testing"
)

func TestGitLabIsWhereTheOriginIs(t *testing.T) {
	t.Setenv("CI_SERVER_URL", "")
	t.Setenv("GITLAB_HOST", "")
	c := &Client{options: Options{Dir: t.TempDir()}}
	git := func(args ...string) {
		if output, err := exec.Command("git", append([]string{"-C", c.options.Dir}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	git("init")
	for origin, want := range map[string]string{
		"https://git.example:8443/acme/elm.git": "https://git.example:8443/", "git@git.example:acme/elm.git": "git@git.example:",
		"ssh://git@git.example/acme/elm": "ssh://git@git.example/", "git@github.com:acme/elm.git": "", "../elm": "", "": "",
	} {
		git("config", "remote.origin.url", origin)
		if got, err := c.gitLab(t.Context()); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q and %v, want %q", origin, got, err, want)
		}
	}
	t.Setenv("GITLAB_HOST", "lab.example")
	if got, _ := c.gitLab(t.Context()); got != "https://lab.example/" {
		t.Errorf("GITLAB_HOST gives %q", got)
	}
}
