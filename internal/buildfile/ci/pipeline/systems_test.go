package pipeline_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

const (
	azure      = "azure-pipelines.yml"
	circle     = ".circleci/config.yml"
	bitbucket  = "bitbucket-pipelines.yml"
	buildkite  = ".buildkite/pipeline.yml"
	drone      = ".drone.yml"
	woodpecker = ".woodpecker/test.yaml"
	docs       = ".readthedocs.yaml"
	commit     = "1111111111111111111111111111111111111aaa"
)

// summary lists the references, then the commands, then the problems. A + marks a reference that pin may edit,
// a = one that needs no pin, and a ? one that is unknown.
func summary(files ruletest.Files) string {
	s := files.Snapshot()
	var lines []string
	for _, ref := range inputs.References.Get(s) {
		switch {
		case ref.Unresolved != "":
			lines = append(lines, "?"+ref.Written.Value)
		case ref.Pinned() || ref.Exempt != "":
			lines = append(lines, "="+ref.Name)
		case ref.Slot.Open():
			lines = append(lines, "+"+ref.Resolved)
		default:
			lines = append(lines, ref.Resolved)
		}
	}
	for _, job := range inputs.Commands.Get(s) {
		for _, c := range job.Commands {
			line := strings.Join(append([]string{c.Name}, argv.Strings(c.Args)...), " ")
			if c.Dir != model.Checkout {
				line += " in " + strings.TrimPrefix(c.Dir, model.Checkout+"/")
			}
			lines = append(lines, line)
		}
		for _, text := range job.Unread {
			lines = append(lines, "unread "+text.Value)
		}
	}
	for _, p := range s.Problems() {
		lines = append(lines, fmt.Sprintf("line %d: %s", p.Span.File.Position(p.Span.Start).Line, p.Message))
	}
	return strings.Join(slices.Compact(lines), "; ")
}

func expect(t *testing.T, name string, others ruletest.Files, wants map[string]string) {
	t.Helper()
	for text, want := range wants {
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
			files := ruletest.Files{name: saved}
			maps.Copy(files, others)
			if got := summary(files); got != want {
				t.Errorf("%s\n got %s\nwant %s", saved, got, want)
				break
			}
		}
	}
}

func TestAzure(t *testing.T) {
	expect(t, azure, ruletest.Files{
		"ci/job.yml": "parameters: [{name: image, default: 'oak:1'}, {name: more, default: []}]\njobs:\n- job: a\n  container: ${{ parameters.image }}\n" +
			"  steps:\n  - template: step.yml\n  - ${{ parameters.more }}\n",
		"ci/step.yml": "parameters: {word: plain}\nsteps:\n- script: probe ${{ parameters.word }}\n",
		"ci/vars.yml": "variables: {Tool: elm}\n",
	}, map[string]string{
		"jobs: [{template: ci/job.yml}]": "+oak:1; probe plain",
		"extends: {template: /ci/job.yml@self, parameters: {image: 'elm:2', more: [{bash: last}]}}":    "+elm:2; probe plain; last",
		"variables: [{template: ci/vars.yml}]\nsteps:\n- script: probe $(tool) $TOOL $(Build.BuildId)": "probe elm elm ${Build_BuildId}",
		"steps:\n- {bash: probe, workingDirectory: $(Build.SourcesDirectory)/web}":                     "probe in web",
		"pool: {vmImage: windows-2022}\nsteps: [{script: a}, {bash: b}, {pwsh: c}]":                    "b; unread a; unread c",
		"strategy: {matrix: {a: {i: 'oak:1'}, b: {i: 'elm:2'}}}\ncontainer: $[ variables['i'] ]":       "+elm:2; +oak:1",
		"container: {image: 'team/oak:1', endpoint: own}":                                              "team/oak:1",
		"container: $(fromSettings)": "?$(fromSettings)",
		"parameters: [{name: i, default: 'oak:1', values: ['oak:1']}]\ncontainer: ${{ parameters.i }}":                                                             "oak:1",
		"parameters: {l: [a, b]}\nsteps:\n- ${{ each x in parameters.l }}:\n  - bash: probe ${{ x }}":                                                              "probe a; probe b",
		"steps: [{task: Npm@1}, {task: Bash@3, inputs: {targetType: inline, script: probe}}]":                                                                      "npm install; probe",
		"extends: {template: a.yml@far, parameters: {stages: [{stage: a, jobs: [{steps: [{bash: b}]}]}]}}":                                                         "b",
		"jobs: [{deployment: a, strategy: {runOnce: {deploy: {steps: [{bash: probe}]}}}}]":                                                                         "probe",
		"resources: {repositories: [{repository: a, name: o/a}, {repository: b, name: o/b, ref: " + commit + "}]}":                                                 "o/a@HEAD; =o/b",
		"jobs:\n- template: ci/job.yml\n  parameters:\n    ${{ if a }}: {image: 'elm:2', more: [{bash: a}]}\n    ${{ else }}: {image: 'fir:3', more: [{bash: b}]}": "+elm:2; +fir:3; probe plain; a; b",
		"variables: {i: 'oak:1'}\njobs:\n- ${{ if a }}:\n  - {variables: {i: 'elm:2'}, container: $(i)}":                                                           "+elm:2",
		"pool: {vmImage: $(os)}\nstrategy: {matrix: {a: {os: windows-2022}, b: {os: ubuntu-24.04}}}\nsteps: [{script: probe}]":                                     "probe",
		"parameters: {i: 'oak:1'}\ncontainer: ${{ parameters.i }}\nsteps:\n- ${{ if eq(parameters.i, 'oak:1') }}: []":                                              "oak:1",
		"steps: [{checkout: 'git://p/r@v1'}]": "git://p/r@v1",
		"steps:\n- template: gone.yml":        "line 2: the repository has no template gone.yml",
		"pool: a\nsteps: probe":               `line 2: "steps" must be a list, not a string`,
		"variables:\n  ${{ if a }}: {i: 'oak:1'}\n  ${{ else }}: {i: 'elm:2'}\n  ${{ if b }}: {j: 1}\n  ${{ else }}: {j: 2}\ncontainer: $(i)": "+elm:2; +oak:1",
	})
}

func TestCircleCI(t *testing.T) {
	const job = "jobs:\n  a:\n    parameters: {v: {default: '1'}, on: {default: false}}\n"
	expect(t, circle, nil, map[string]string{
		"orbs: {a: o/a@1.2.3, b: o/b@1, c: o/c@dev:1.2.3, d: {orbs: {e: o/e@volatile}}}":                                                                  "=o/a; o/b@1; o/c@dev:1.2.3; o/e@volatile",
		job + "    docker: [{image: 'oak:<< parameters.v >>'}]":                                                                                           "oak:1",
		job + "    docker: [{image: 'oak:<< parameters.v >>'}]\nworkflows: {w: {jobs: [{a: {matrix: {parameters: {v: [2, 3, 4]}, exclude: [{v: 3}]}}}]}}": "oak:2; oak:4",
		job + "    docker: [{image: '<< parameters.v >>'}]\nworkflows: {w: {jobs: [{a: {v: 'elm:2', pre-steps: [{run: first}]}}]}}":                       "+elm:2; first",
		job + "    steps: [{run: 'probe <<# parameters.on >>x<</ parameters.on >><<^ parameters.on >>y<< parameters.v >><</ parameters.on >>'}]":          "probe y1",
		job + "    steps:\n    - run: |\n        cat \\<<EOF\n        no command\n        EOF":                                                            "cat",
		job + "    working_directory: ~/p/web\n    steps: [{checkout: {path: ~/p}}, {run: a}, {run: {command: b, working_directory: ~/p/api}}]":           "a in web; b in api",
		job + "    executor: win/default\n    steps: [{run: a}, {run: {command: b, shell: bash.exe}}]":                                                    "b; unread a",
		job + "    docker: [{image: $FROM_SETTINGS}]":                                                                                                     "?$FROM_SETTINGS",
		"parameters: {i: {default: 'oak:1'}}\nexecutors: {e: {docker: [{image: '<< pipeline.parameters.i >>'}]}}":                                         "+oak:1",
		"commands: {c: {parameters: {s: {type: steps}}, steps: [{steps: '<< parameters.s >>'}]}}\njobs: {a: {steps: [{c: {s: [{run: probe}]}}]}}":         "probe",
		"workflows: {version: 2, w: {jobs: [{o/test: {setup: [{run: probe}]}}]}}":                                                                         "probe",
		"commands: {c: {steps: [c]}}": "line 1: this nests deeper than the limit of 100 levels, so it is not checked",
		"- a":                         "line 1: expected a mapping, found a list",
	})
}

func TestBitbucket(t *testing.T) {
	expect(t, bitbucket, nil, map[string]string{
		"pipelines: {default: [{step: {script: [a]}}, {step: {script: [b]}}]}":                                                                          "atlassian/default-image:latest; a; b",
		"pipelines: {default: [{step: {runs-on: [self.hosted, linux.shell], script: [cd web, a]}}]}":                                                    "cd web; a in web",
		"pipelines: {tags: {v: [{parallel: {steps: [{step: {image: {name: 'oak:1'}, script: [a], after-script: [b]}}]}}]}}":                             "+oak:1; a; b",
		"image: $I\npipelines: {custom: {c: [{variables: []}, {stage: {steps: [{step: {script: [{pipe: 'o/p:1.0.0'}, {pipe: 'docker://elm:2'}]}}]}}]}}": "?$I; o/p:1.0.0; +elm:2",
		"pipelines: {custom: {c: {import: 'shared:main:build'}}}":                                                                                       "shared:main",
	})
}

func TestBuildkite(t *testing.T) {
	expect(t, buildkite, ruletest.Files{".buildkite/settings.yml": "image: oak:1\n"}, map[string]string{
		"- wait\n- {commands: [x=1, probe $$x]}":                                                          "probe 1",
		"steps: [{group: g, steps: [{plugins: {'a#v1': ~, ./own: ~, 'b#" + commit + "': ~}}]}]":           "a#v1; =b",
		"env: {I: 'oak:1'}\nsteps: [{plugins: [{'docker#v5': {image: '${I}', command: [probe]}}]}]":       "docker#v5; +oak:1; probe",
		"steps: [{image: 'oak:{{matrix}}', command: 'probe {{matrix}}', matrix: [1, 2]}]":                 "oak:1; oak:2; probe 1; probe 2",
		"steps: [{image: '{{matrix.i}}', matrix: {setup: {i: ['oak:1']}}}]":                               "+oak:1",
		"steps: [{plugins: [{kubernetes: {podSpec: {containers: [{image: 'oak:1', command: [a b]}]}}}]}]": "+oak:1; sh -ec a b; a b",
		"steps:\n- command:\u00a0probe":                                                                   "line 2: a no-break space follows `command:`, so YAML does not take it for a key",
		"steps: [{plugins: ['a#${V}']}]":                                                                  "?a#${V}",
	})
}

func TestDrone(t *testing.T) {
	expect(t, drone, nil, map[string]string{
		"kind: pipeline\nclone: {depth: 1}\nsteps: [{image: 'oak:1', environment: {A: b, S: {from_secret: s}}, commands: [probe $$A $S]}]": "+oak:1; probe b ${S}",
		"kind: pipeline\nsteps: [{image: 'oak:1'}]\n---\nkind: signature\nhmac: a":                                                         "oak:1",
		"kind: pipeline\nsteps: [{image: 'oak:1', pull: never}]":                                                                           "=oak",
		"pipeline: {a: {image: 'oak:1'}}":                                                                                                  "+oak:1",
		"kind: template\nload: a.yaml":                                                                                                     "line 1: the pipeline comes from a template that the server keeps, so it is not checked",
	})
}

func TestWoodpecker(t *testing.T) {
	expect(t, woodpecker, nil, map[string]string{
		"clone: {git: {image: 'elm:2'}}\nsteps: {a: {image: 'oak:1', directory: web, commands: probe}}":             "+elm:2; +oak:1; probe in web",
		"variables: [&c [a, b]]\nsteps:\n- commands:\n  - <<: *c\n  - c":                                            "a; b; c",
		"matrix: {V: [1, 2]}\nsteps: [{image: 'oak:${V}', commands: ['probe ${V}']}]":                               "oak:1; oak:2; probe 1; probe 2",
		"matrix: {include: [{I: 'oak:1'}, {I: 'elm:2'}]}\nsteps: [{image: '${I}'}, {when: {matrix: {I: 'elm:2'}}}]": "elm:2; +oak:1",
		"steps: [{image: bash}, {image: pwsh, commands: [a]}]":                                                      "bash; unread a",
	})
}

func TestReadTheDocs(t *testing.T) {
	wants := map[string]string{
		"build: {jobs: {post_install: [b], pre_install: [a], build: {html: [c]}}}\npython: {install: [{requirements: r.txt}]}": "a; pip install -r r.txt; b; c",
		"python: {install: [{method: pip, path: lib, extra_requirements: [docs]}]}":                                            "pip install ./lib[docs]",
		"build: {jobs: {install: [a]}}\npython: {install: [{requirements: r.txt}]}":                                            "a",
		"build: {commands: [cd web, a]}": "cd web; a",
		"conda: {environment: env.yml}":  "conda env create --file env.yml",
	}
	expect(t, docs, nil, wants)
	expect(t, "docs/"+docs, nil, wants)
}

func TestGrowthStopsAtALimit(t *testing.T) {
	var commands, variables strings.Builder
	for i := range 40 {
		fmt.Fprintf(&commands, "  c%d: {steps: [c%d, c%d]}\n", i, i+1, i+1)
		fmt.Fprintf(&variables, "  V%d: $(V%d)$(V%d)\n", i, i+1, i+1)
	}
	for name, text := range map[string]string{
		circle:     "commands:\n" + commands.String(),
		azure:      "variables:\n" + variables.String() + "container: $(V0)\n",
		woodpecker: "matrix: {A: &v [1, 2, 3, 4, 5, 6, 7], B: *v, C: *v, D: *v}\nsteps: [{image: 'oak:1'}]\n",
	} {
		if got := summary(ruletest.Files{name: text}); !strings.Contains(got, "the limit of") {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

// FuzzSystems gives one text to every system.
func FuzzSystems(f *testing.F) {
	f.Add("parameters: {l: [a]}\nvariables: {i: $(j)}\njobs:\n- ${{ each x in parameters.l }}:\n  - {container: $(i), steps: [{bash: a}, {template: " + azure + "}]}")
	f.Add("orbs: {a: o/a@1}\njobs: {a: {parameters: {v: {default: x}}, executor: e, docker: [{image: '<< parameters.v >>'}], steps: [{run: a}]}}\nworkflows: {w: {jobs: [a]}}")
	f.Add("pipelines: {default: [{parallel: [{step: {script: [a, {pipe: 'docker://a'}]}}]}], custom: {a: {import: 'a:b:c'}}}")
	f.Add("matrix: {V: [1]}\nsteps: [{image: 'a:${V}', matrix: [1], commands: [a $$b], plugins: [{'docker#1': {image: a}}]}]")
	f.Add("build: {jobs: {pre_build: [a]}}\npython: {install: [{path: .}, {method: uv, command: sync}]}")
	f.Fuzz(func(t *testing.T, text string) {
		s := ruletest.Files{azure: text, circle: text, bitbucket: text, buildkite: text, drone: text, woodpecker: text, docs: text}.Snapshot()
		for _, ref := range inputs.References.Get(s) {
			if (ref.Resolved == "") == (ref.Unresolved == "") {
				t.Errorf("neither resolved nor unresolved: %+v", ref)
			}
			_, _ = ref.Written.Span.Text(), ref.Slot.Pin.Text() // these panic if they lie outside their files
		}
	})
}
