package lsp

import (
	"os/exec"
	"testing"
)

func TestTheBaselineFollowsARenamedFile(t *testing.T) {
	root := t.TempDir()
	git := func(args ...string) {
		identity := []string{"-C", root, "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"}
		if out, err := exec.Command("git", append(identity, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", args[0], err, out)
		}
	}
	git("init")
	c := newClient(t, root)
	c.write("server/Dockerfile", "FROM alder:1\n")
	c.write(".lockcheck-baseline.json", `{"version": 1, "findings": [{"path": "server/Dockerfile", "rule": "tag-plus-digest",
		"subject": "alder:1", "severity": "error", "facts": ["alder"], "fingerprint": "f"}]}`)
	git("add", ".")
	git("commit", "--message=test")
	git("mv", "server", "api")
	c.open("api/Dockerfile", "FROM alder:2\nFROM birch:1\n")
	if line := c.await("api/Dockerfile", "IMG001")[0].Range.Start.Line; line != 1 {
		t.Errorf("the finding is on line %d", line)
	}
}
