package jobs_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
)

// reaches checks the runs of probe that each command line leads to among some files.
func reaches(t *testing.T, files ruletest.Files, lines map[string]string) {
	t.Helper()
	for line, want := range lines {
		for _, end := range []string{"\n", "\r\n"} {
			all := ruletest.Files{workflow: step(line)}
			for name, text := range files {
				all[name] = strings.ReplaceAll(text, "\n", end)
			}
			if got := arguments(all.Snapshot()); got != want {
				t.Errorf("%s, with lines that end in %q: got %q, want %q", line, end, got, want)
			}
		}
	}
}

const sampleManifest = `{"name": "top", "workspaces": ["apps/*"], "scripts": {
	"prepack": "probe pack", "prebuild": "probe before", "build": "probe \"a b\"", "postbuild": "probe after", "test": "probe test",
	"postinstall": "probe installed", "loop": "probe loop && npm run loop", "lint:js": "probe js", "lint:css": "probe css", "lint": "run-s lint:*"
}}`

func TestPackageScripts(t *testing.T) {
	reaches(t, ruletest.Files{
		"package.json":          sampleManifest,
		"apps/web/package.json": `{"name": "@shop/web", "scripts": {"build": "probe web", "prepare": "probe prepared"}}`,
		"apps/api/package.json": `{"name": "api", "scripts": {"build": "probe api"}}`,
		"berry/package.json":    `{"packageManager": "yarn@4.1.0", "scripts": {"prea": "probe before", "a": "probe a"}}`,
		"quiet/package.json":    `{"scripts": {"postinstall": "probe quiet"}}`,
		"quiet/.npmrc":          "ignore-scripts=true\n",
		"src/index.js":          "",
	}, map[string]string{
		"npm run build -- --x 'c d'":           "before ; a b,--x,c d ; after",
		"npm run build --ignore-scripts":       "a b",
		"npm t; yarn test; pnpm test":          "test ; test ; test",
		"bun test; npm build; yarn add test":   "",
		"bun run test; node --run build":       "test ; a b",
		"cd src && npm test":                   "test",
		"cd cloned && npm test":                "",
		"npm run loop":                         "loop",
		"pnpm lint":                            "js ; css",
		"npm pack":                             "pack",
		"npm ci":                               "prepared ; installed",
		"yarn --frozen-lockfile":               "prepared ; installed",
		"npm ci --ignore-scripts; npm i a":     "",
		"cd quiet && npm ci":                   "",
		"npm --prefix apps/api run build":      "api",
		"npm run build -w apps/web":            "web",
		"npm run build -ws":                    "api ; web",
		"pnpm -r build":                        "api ; web",
		"pnpm --filter '@shop/*' run build":    "web",
		"pnpm --filter '!api' build":           "web",
		"yarn workspace api build":             "api",
		"yarn workspaces foreach -A run build": "api ; web",
		"turbo run build --filter=api":         "api",
		"cd berry && yarn a":                   "a",
	})
}

const sampleJustfile = `set shell := ["bash", "-euc"]
import? 'more.just'
mod web
alias b := build
version := "1." + '2' # a comment
url := "https://example.org" / version
mode := if env("MODE", "a") == "a" { "first" } else if version == "3" { "second" } else { "third" }
export LEVEL := "high"
today := ` + "`date`" + `

first:
    @probe {{url}} {{ mode }} $LEVEL {{today}} '{{{{x}}'

[group('a'), private]
build target="all" *flags: (step "one") && (step "two")
    -probe {{target}} \
        {{flags}}

step name:
    probe {{name}}

lines:
    a=1
    probe $a

whole:
    #!/usr/bin/env bash
    a=1
    cat <<END
    text
    END
    probe $a

python:
    #!/usr/bin/env python3
    probe(1)

[positional-arguments]
given a:
    probe "$1"
`

func TestJust(t *testing.T) {
	reaches(t, ruletest.Files{
		"justfile":     sampleJustfile,
		"more.just":    "more: more\n\tprobe {{version}}\n",
		"web/mod.just": "serve:\n  ./serve.sh\n",
		"web/serve.sh": "probe served\n",
	}, map[string]string{
		"just":                            "https://example.org/1.2,first,high,${date},{{x}}",
		"MODE=b just version=3 first":     "https://example.org/3,second,high,${date},{{x}}",
		"just b":                          "one ; all ; two",
		"just --no-deps build x -v -w":    "x,-v,-w",
		"just step a step b step a":       "a ; b",
		"just lines whole python":         "${a} ; 1",
		"just --set version 9 more":       "9",
		"just web serve; just web::serve": "served ; served",
		"cd web && just given 'x y'":      "x y",
		"just --list; just -n first":      "",
	})
}

const sampleTaskfile = `version: '3'
includes:
  web: {taskfile: ./web, dir: ./web, aliases: [w], vars: {PORT: 80}}
vars:
  NAME: alder
  FULL: '{{.NAME}}-{{.SIZE | default "small"}}'
  TODAY: {sh: date}
env: {LEVEL: high}
tasks:
  default: probe {{.FULL}} $LEVEL {{.TODAY}} {{.CLI_ARGS}}
  short: [probe 1, probe 2]
  build:
    aliases: [b]
    deps: [short, short]
    cmds:
      - defer: probe last
      - {task: say, vars: {WORD: hello}}
      - {for: [x, y], cmd: 'probe {{.ITEM}}'}
  say: {cmd: 'probe {{.WORD}}'}
  fork: probe {{if eq OS "linux"}}a{{else}}b{{end}} {{if .NAME}}c{{else}}d{{end}}
  loop: [{task: loop, vars: {A: b}}, probe loop]
`

func TestTask(t *testing.T) {
	reaches(t, ruletest.Files{
		"Taskfile.yml":           sampleTaskfile,
		"web/taskfile.dist.yaml": "version: '3'\ntasks:\n  serve: ['./serve.sh {{.PORT}}', {task: ':short'}]\n",
		"web/serve.sh":           "probe $1\n",
		"tools/task":             "#!/bin/sh\nprobe own\n",
	}, map[string]string{
		"task":                          "alder-small,high,${TODAY}",
		"task NAME=birch SIZE=big -- x": "birch-small,high,${TODAY},x",
		"task b":                        "1 ; 2 ; hello ; x ; y ; last",
		"task fork loop":                "a,c ; b,c ; loop",
		"task w:serve":                  "80 ; 1 ; 2",
		"task --list; task -n":          "",
		"tools/task short":              "own",
	})
}

const sampleTox = `[tox]
envlist = py{312,313}-unit

[shared]
commands = probe shared

[testenv]
setenv =
    LEVEL = high
commands =
    py312: probe old
    !py312-unit: - probe new {posargs:a b} # a comment

[testenv:{lint,style}]
commands_pre = {[shared]commands}
commands =
    probe {env:LEVEL} {env:OTHER:low} "x y" | \
        {toxinidir}/z
    bash -c 'probe {envname} | cat'
`

const sampleToxTOML = `env_list = ["a"]
[env_run_base]
commands = [["probe", "x y", {replace = "posargs", default = ["z"], extend = true}]]
[env.b]
commands = [{replace = "ref", of = ["env_run_base", "commands"], extend = true}, ["probe", "b"]]
`

func TestTox(t *testing.T) {
	reaches(t, ruletest.Files{
		"tox.ini":               sampleTox,
		"own/tox.ini":           "[flake8]\nselect = E\n",
		"own/tox.toml":          sampleToxTOML,
		"old/tox.ini":           "[testenv]\rCommands = probe old\r",
		"shared/pyproject.toml": "[tool.tox.env_run_base]\ncommands = [['probe', 'shared']]\n",
		"legacy/pyproject.toml": "[tool.tox]\nlegacy_tox_ini = '''\n[testenv]\ncommands = probe legacy\n'''\n",
	}, map[string]string{
		"tox":                        "old ; new,a,b",
		"TOXENV=py313-unit tox -- c": "new,c",
		"python -m tox run -e style": "shared ; high,low,x y,|,/repository/z ; style",
		"uvx --with tox-uv tox@4 -e py312; pipx run tox -e py312; pipx install tox": "old ; old",
		"tox -c old/tox.ini":             "old",
		"tox --notest; tox list":         "",
		"cd own && tox && tox -e b -- c": "x y,z ; x y,c ; b",
		"tox -c shared; tox -c legacy":   "shared ; legacy",
	})
}

const sampleDeno = `{"tasks": {
	"setup": "probe ready", // a comment
	"build": {"command": "probe 'a b' && deno task setup", "dependencies": ["lint"]},
	"lint": {"command": "probe lint", "dependencies": ["build"]}
}}`

const sampleMise = `[vars]
tree = "alder"

[tasks]
lint = "probe lint"
python = {run = "probe(1)", shell = "python -c"}

[tasks.build]
alias = "b"
depends = ["lint"]
run = ["probe {{ vars.tree }}", "{% if ci %}probe maybe{% endif %}"]
`

func TestDenoAndMiseTasks(t *testing.T) {
	reaches(t, ruletest.Files{"deno.jsonc": sampleDeno, "mise.toml": sampleMise}, map[string]string{
		"deno task build":          "lint ; a b ; ready",
		"deno task --cwd web lint": "",
		"mise run b":               "lint ; alder ; maybe",
		"mise run python ::: lint": "lint",
	})
}

func TestTasksThatMultiplyEndAtALimit(t *testing.T) {
	just, task, scripts := "v0 := 'x'\n", "tasks:\n", ""
	for i := range 60 {
		just += fmt.Sprintf("v%d := v%d + v%[2]d\n", i+1, i)
		task += fmt.Sprintf("  t%d: [{task: t%d, vars: {A: a}}, {task: t%[2]d, vars: {A: b}}]\n", i, i+1)
		scripts += fmt.Sprintf(`"s%d": "yarn s%d; yarn s%[2]d", `, i, i+1)
	}
	for name, text := range map[string]string{
		"justfile": just, "Taskfile.yml": task, "package.json": `{"scripts": {` + scripts + `"a": "b"}}`,
		"tox.ini": "[testenv]\ncommands = " + strings.Repeat("{[testenv]commands} ", 8),
	} {
		s := ruletest.Files{name: text}.Snapshot()
		if probes(s); len(s.Problems()) != 1 || !strings.Contains(s.Problems()[0].Message, "limit") {
			t.Errorf("%s: the problems are %v, want a limit", name, s.Problems())
		}
	}
}

// FuzzRunners puts arbitrary text in the file of each task runner.
func FuzzRunners(f *testing.F) {
	samples := ruletest.Files{
		"package.json": sampleManifest, "justfile": sampleJustfile, "Taskfile.yml": sampleTaskfile, "tox.ini": sampleTox, "tox.toml": sampleToxTOML,
		"deno.jsonc": sampleDeno, "mise.toml": sampleMise,
	}
	names := slices.Sorted(maps.Keys(samples))
	for i, name := range names {
		f.Add(uint8(i), samples[name])
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		files := ruletest.Files{workflow: step("npm ci; npm run build -- x; just build; task build; tox; deno task build; mise run build"), names[int(which)%len(names)]: text}
		for _, finding := range lint(t, files) {
			if at := finding.Span; at.Start < 0 || at.End < at.Start || at.End > len(at.File.Text()) {
				t.Errorf("%s: %q is placed at %d to %d", at.File.Path, finding.Message, at.Start, at.End)
			}
		}
	})
}

func TestAnAliasThatGivesBackItsOwnNameEnds(t *testing.T) {
	reaches(t, ruletest.Files{"justfile": "alias b := a::b\na:\n\tprobe once\n"}, map[string]string{"just b": "once"})
}
