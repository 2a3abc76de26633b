//go:build integration

package integration_test

import (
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

// The action's scripts run as the runner would run them, on a shallow checkout of a pull request
// that adds an unpinned image and turns its rule off.
func TestActionKeepsTheGate(t *testing.T) {
	origin := newSandbox(t)
	origin.write("README", "")
	origin.commit()
	base := strings.TrimSpace(origin.run(0, "git", "rev-parse", "HEAD").stdout)
	origin.write("Dockerfile", unpinnedImage)
	origin.write(".lockcheck.yaml", "disable: [image]\n")
	origin.commit()

	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	data, err := os.ReadFile(filepath.Join(module, "action.yml"))
	if err == nil {
		err = yaml.Load(data, &action)
	}
	if err != nil {
		t.Fatal(err)
	}
	var script strings.Builder
	for _, step := range action.Runs.Steps {
		script.WriteString(step.Run + "\n")
	}

	s := newSandbox(t)
	s.run(0, "git", "clone", "--quiet", "--depth=1", "file://"+origin.dir, ".")
	s.env = append(s.env, "GITHUB_ACTION_PATH="+module, "RUNNER_TEMP="+t.TempDir(), "SARIF_FILE=out.sarif", "ARGS=--fail-on warning", "TRUST_REV="+base)
	out := s.run(1, "bash", "-eo", "pipefail", "-c", script.String())
	if !strings.HasPrefix(out.stdout, "::error file=Dockerfile,line=1,") || !strings.Contains(s.read("out.sarif"), `"ruleId": "IMG001"`) {
		t.Errorf("got %+v", out)
	}
	s.env = append(s.env, "TRUST_REV=")
	s.run(0, "bash", "-eo", "pipefail", "-c", script.String())
}
