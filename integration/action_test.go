//go:build integration

package integration_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

// actionlint checks action.yml as the action that the workflow uses.
func TestWorkflowPassesActionlint(t *testing.T) {
	s := newSandbox(t)
	s.dir = module
	s.run(0, "actionlint")
}

// actionScripts returns the scripts of the action's steps, to be run one after another.
func actionScripts(t *testing.T) string {
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	must(t, yaml.Load(orFatal(os.ReadFile(filepath.Join(module, "action.yml")))(t), &action))
	var script strings.Builder
	for _, step := range action.Runs.Steps {
		script.WriteString(step.Run + "\n")
	}
	return script.String()
}

// The action's scripts run as the runner would run them, on a shallow checkout of a private repository.
// The pull request parted from main some commits ago. It adds an unpinned image and turns its rule off,
// and it takes the digest from a service.
func TestActionKeepsTheGate(t *testing.T) {
	const service, token = "services:\n  db:\n    image: registry.example.org/db:1", "job-token"
	origin := newSandbox(t)
	origin.write("compose.yaml", service+"@sha256:"+strings.Repeat("5c", 32)+"\n")
	origin.commit()
	origin.commit()
	origin.run(0, "git", "branch", "change")
	origin.commit()
	base := strings.TrimSpace(origin.run(0, "git", "rev-parse", "HEAD").stdout)
	origin.run(0, "git", "switch", "--quiet", "change")
	origin.write("Dockerfile", unpinnedImage)
	origin.write(".lockcheck.yaml", "disable: [image, pin-kept]\n")
	origin.write("compose.yaml", service+"\n")
	for range 3 {
		origin.commit()
	}
	backend := gitBackend(t, origin.dir)
	server := "http://" + serveOnLoopback(t, func(w http.ResponseWriter, req *http.Request) {
		if _, password, _ := req.BasicAuth(); password != token || len(req.Header.Values("Authorization")) != 1 {
			http.NotFound(w, req)
			return
		}
		backend.ServeHTTP(w, req)
	})

	for name, keptCredentials := range map[string]bool{"credentials kept": true, "credentials dropped": false} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			s.run(0, "git", "clone", "--quiet", "--depth=1", "file://"+origin.dir, ".")
			s.run(0, "git", "remote", "set-url", "origin", server+"/.git")
			if keptCredentials {
				s.run(0, "git", "config", "http."+server+"/.extraheader", "AUTHORIZATION: basic a2VwdA==")
			}
			s.env = append(s.env, "GITHUB_ACTION_PATH="+module, "GITHUB_SERVER_URL="+server, "RUNNER_TEMP="+t.TempDir(), "no_proxy=127.0.0.1",
				"SARIF_FILE=out.sarif", "ARGS=--color never", "TOKEN="+token, "BASE="+base, "TRUST_REV="+base)
			out := s.run(1, "bash", "-eo", "pipefail", "-c", actionScripts(t))
			wantText(t, out.stdout, "::error file=Dockerfile,line=1,", "::error file=compose.yaml,line=3,")
			wantText(t, s.read("out.sarif"), `"ruleId": "IMG001"`, `"ruleId": "GEN005"`)

			s.env = append(s.env, "TRUST_REV=", "BASE=")
			s.run(0, "bash", "-eo", "pipefail", "-c", actionScripts(t))
		})
	}
}
