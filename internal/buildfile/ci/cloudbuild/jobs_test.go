package cloudbuild_test

import (
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

func TestCommands(t *testing.T) {
	const head = "substitutions: {_V: '1.2', _EMPTY: '', _DIR: web}\noptions: {env: [ALL=a, BOTH=all]}\nsteps:\n- "
	for step, want := range map[string]string{
		`{name: images.example/cloud-builders/npm, args: [ci]}`:          "npm ci",
		`{name: "images.example:5000/yarn:1@sha256:aa", args: [add]}`:    "yarn add",
		`{name: node, args: [npm, ci]}`:                                  "npm ci",
		`{name: docker, args: [docker, ps]}`:                             "docker ps",
		`{name: node, entrypoint: npm, args: [ci]}`:                      "npm ci",
		`{name: bash, args: [probe]}`:                                    "probe",
		`{name: bash, args: [-c, probe a]}`:                              "probe a",
		`{name: tools, args: [-c, probe a]}`:                             "probe a",
		`{name: tools}`:                                                  "",
		`{name: a, args: [probe, $_V, "v${_V}x", $_EMPTY, $PROJECT_ID]}`: "probe 1.2 v1.2x ${_EMPTY} ${PROJECT_ID}",
		`{name: a, args: [sh, -c, 'x=y; probe $x $$ALL $_V $$_V']}`:      "probe y a 1.2 ${V}",
		`{name: a, script: probe $_V $ALL $BOTH, env: [BOTH=$_V]}`:       "probe ${V} a 1.2",
		`{name: a, script: probe $_V, automapSubstitutions: true}`:       "probe 1.2",
		`{name: a, script: "#!/usr/bin/env python3\nprobe"}`:             "",
		`{name: a, dir: $_DIR, args: [./build.sh]}`:                      "probe inside",
		`{name: a, dir: other, args: [make, -C, /workspace/web]}`:        "probe made",
	} {
		s := ruletest.Files{
			"cloudbuild.yaml": head + step + "\n", "web/build.sh": "probe inside\n", "web/Makefile": "all:\n\tprobe made\n",
		}.Snapshot()
		got := ""
		for _, c := range inputs.Commands.Get(s)[0].Commands {
			got = strings.Join(append([]string{c.Name}, argv.Strings(c.Args)...), " ")
		}
		if got != want {
			t.Errorf("%s: the last command is %q, want %q", step, got, want)
		}
	}
}
