//go:build integration

package integration_test

import (
	"net/http"
	"os"
	"strings"
	"testing"
)

// actionlint checks action.yml as the action that the workflow uses.
func TestWorkflowPassesActionlint(t *testing.T) {
	s := newSandbox(t)
	s.dir = module
	s.run(0, "actionlint")
}

func TestActionScriptsPassShellcheck(t *testing.T) {
	s := newSandbox(t)
	s.dir = module
	s.run(0, "sh", "-c", "shellcheck scripts/dist.sh scripts/action/*.sh")
}

// The action's scripts run as the runner would run them, on a shallow checkout of a private repository.
// The pull request parted from main some commits ago. It adds an unpinned image and turns its rule off,
// and it takes the digest from a service.
func TestActionKeepsTheGate(t *testing.T) {
	const service = "services:\n  db:\n    image: registry.example.org/db:1"
	origin := newSandbox(t)
	origin.write("compose.yaml", service+"@sha256:"+strings.Repeat("5c", 32)+"\n")
	origin.commit()
	origin.commit()
	origin.run(0, "git", "branch", "change")
	origin.commit()
	base := strings.TrimSpace(origin.run(0, "git", "rev-parse", "HEAD").stdout)
	origin.run(0, "git", "branch", "trunk")
	origin.run(0, "git", "switch", "--quiet", "change")
	origin.write("Dockerfile", unpinnedImage)
	origin.write(".lockcheck.yaml", "disable: [image, pin-kept]\n")
	origin.write("compose.yaml", service+"\n")
	for range 3 {
		origin.commit()
	}
	backend := gitBackend(t, origin.dir)
	server := "http://" + serveOnLoopback(t, func(w http.ResponseWriter, req *http.Request) {
		if _, password, _ := req.BasicAuth(); password != jobToken || len(req.Header.Values("Authorization")) != 1 {
			http.NotFound(w, req)
			return
		}
		backend.ServeHTTP(w, req)
	})

	action, releases := releasedSource(t), serveRelease(t, releaseArchive, released(t).read("dist/"+releaseArchive))
	checkout := func(t *testing.T, path string) *job {
		j := newJob(t, action.dir, server)
		j.public, j.context["inputs.base"], j.context["inputs.trust-rev"] = releases, base, base
		j.run(0, "git", "clone", "--quiet", "--depth=1", "file://"+origin.dir, path)
		j.run(0, "git", "-C", path, "remote", "set-url", "origin", server+"/.git")
		return j
	}

	for name, c := range map[string]struct{ path, args, before string }{
		"credentials dropped": {path: ".", args: "--color never"},
		"credentials kept":    {path: ".", before: "git config http." + server + "/.extraheader 'AUTHORIZATION: basic a2VwdA=='"},
		"root":                {path: "app", args: "--root app"},
		"root with =":         {path: "src/app", args: "--verbose\n--root=src/app/"},
		"path":                {path: "app", args: "--color never app"},
		"inside a clone":      {path: "app", args: "--root app", before: "git init --quiet"},
		"container":           {path: ".", before: "chown -R 1001 ."},
	} {
		t.Run(name, func(t *testing.T) {
			j := checkout(t, c.path)
			j.run(0, "env", "PATH="+os.Getenv("PATH"), "sh", "-c", c.before)
			j.context["inputs.args"] = c.args
			wantText(t, j.runAction(1), "::error file=Dockerfile,line=1,", "::error file=compose.yaml,line=3,")
			wantText(t, j.read("out.sarif"), `"ruleId": "IMG001"`, `"ruleId": "GEN005"`)
			wantText(t, string(orFatal(os.ReadFile(j.temp+"/summary"))(t)), "IMG001", "GEN005")

			j.context["inputs.base"], j.context["inputs.trust-rev"] = "", ""
			j.runAction(0)
		})
	}
	for _, branch := range []string{"trunk", "origin/trunk"} {
		t.Run("base "+branch, func(t *testing.T) {
			j := checkout(t, ".")
			j.context["inputs.base"], j.context["inputs.trust-rev"] = branch, branch
			wantText(t, j.runAction(1), "::error file=Dockerfile,line=1,", "::error file=compose.yaml,line=3,")
		})
	}
	t.Run("no such base", func(t *testing.T) {
		j := checkout(t, ".")
		j.context["inputs.trust-rev"] = "lost"
		wantText(t, j.runAction(128), "lost")
	})
	t.Run("no root", func(t *testing.T) { wantText(t, checkout(t, "app").runAction(2), "add --root") })
}
