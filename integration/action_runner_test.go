//go:build integration

package integration_test

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

const jobToken = "job-token"

// A job runs the steps of action.yml as GitHub's runner would, in a sandbox that is its workspace.
type job struct {
	*sandbox
	action, temp string
	// context has the value of each expression, such as inputs.args. One that it lacks is empty.
	context map[string]string
	// server is the job's own, and public stands in for github.com.
	server, public string
	// exported is what the steps have set for later ones.
	exported map[string]string
}

type actionStep struct {
	ID, If, Uses, Run string
	Env               map[string]string
}

// newJob starts on a cold machine: it has the usual programs, but no Go.
func newJob(t *testing.T, action, server string) *job {
	bin := t.TempDir()
	for program := range strings.FieldsSeq("awk base64 bash cat chmod curl cut dirname find git grep gzip mkdir sed sha256sum sort tar tr unzip") {
		must(t, os.Symlink(orFatal(exec.LookPath(program))(t), filepath.Join(bin, program)))
	}
	j := &job{
		sandbox: newSandbox(t), action: action, temp: t.TempDir(), server: server, public: server, exported: map[string]string{},
		context: map[string]string{"github.action_repository": "acme/lockcheck", "inputs.sarif-file": "out.sarif", "inputs.token": jobToken},
	}
	j.env = append(j.env, "PATH="+bin, "RUNNER_OS=Linux", "RUNNER_ARCH="+map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH], "no_proxy=127.0.0.1")
	return j
}

func (j *job) steps() []actionStep {
	var action struct{ Runs struct{ Steps []actionStep } }
	must(j.t, yaml.Load(orFatal(os.ReadFile(filepath.Join(j.action, "action.yml")))(j.t), &action))
	return action.Runs.Steps
}

// runSteps runs steps until one fails, and returns their log. It ends the test unless the last has the exit code that is wanted.
func (j *job) runSteps(want int, steps ...actionStep) string {
	j.t.Helper()
	var log string
	var code int
	for _, step := range steps {
		switch {
		case code != 0 || step.If != "" && j.context[step.If] == "":
		case strings.HasPrefix(step.Uses, "actions/setup-go@"):
			j.exported["PATH"], j.exported["GOTOOLCHAIN"] = os.Getenv("PATH"), "local"
		default:
			var printed string
			printed, code = j.runScript(step)
			log += printed
		}
	}
	if code != want {
		j.t.Fatalf("exit code %d, want %d\n%s", code, want, log)
	}
	return log
}

func (j *job) runAction(want int) string {
	j.t.Helper()
	return j.runSteps(want, j.steps()...)
}

var expression = regexp.MustCompile(`\$\{\{ .*? \}\}`)

func (j *job) runScript(step actionStep) (log string, code int) {
	files := j.t.TempDir()
	env := maps.Clone(j.exported)
	for name, value := range step.Env {
		env[name] = expression.ReplaceAllStringFunc(value, func(text string) string { return j.context[strings.Trim(text, "${ }")] })
	}
	maps.Copy(env, map[string]string{
		"GITHUB_ACTION_PATH": j.action, "RUNNER_TEMP": j.temp,
		"GITHUB_SERVER_URL": j.server, "GITHUB_API_URL": j.server + "/api", "PUBLIC_SERVER_URL": j.public,
		"GITHUB_OUTPUT": files + "/output", "GITHUB_ENV": files + "/env", "GITHUB_STEP_SUMMARY": j.temp + "/summary",
	})
	cmd := j.command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		j.t.Fatal(err)
	}
	j.assign(j.context, "steps."+step.ID+".outputs.", files+"/output")
	j.assign(j.exported, "", files+"/env")
	return string(out), cmd.ProcessState.ExitCode()
}

// assign takes the NAME=VALUE lines that a step has written to a file.
func (j *job) assign(values map[string]string, prefix, file string) {
	data, err := os.ReadFile(file)
	if !errors.Is(err, os.ErrNotExist) {
		must(j.t, err)
	}
	for line := range strings.Lines(string(data)) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		values[prefix+name] = value
	}
}
