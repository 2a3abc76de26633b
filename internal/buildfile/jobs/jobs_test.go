package jobs_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/rules/build"
)

const workflow = ".github/workflows/ci.yml"

func step(script string) string {
	const indent = "\n          "
	return "jobs:\n  build:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: |" + indent + strings.ReplaceAll(script, "\n", indent) + "\n"
}

// probes returns the runs of the program probe that builds reach.
func probes(s *engine.Snapshot) []*model.Command {
	var found []*model.Command
	for _, job := range inputs.Commands.Get(s) {
		for _, c := range job.Commands {
			if c.Name == "probe" && job.Kind != model.Standalone {
				found = append(found, c)
			}
		}
	}
	return found
}

func arguments(s *engine.Snapshot) string {
	var runs []string
	for _, c := range probes(s) {
		runs = append(runs, strings.Join(argv.Strings(c.Args), ","))
	}
	return strings.Join(runs, " ; ")
}

func lint(t *testing.T, files ruletest.Files) []engine.Finding {
	t.Helper()
	return ruletest.Lint(t, files, slices.DeleteFunc(build.Rules(), func(rule *engine.Rule) bool { return rule.Needs != 0 })...)
}

func TestShell(t *testing.T) {
	for script, want := range map[string]string{
		`a="x y"; probe $a "$a" '$a' \$a`:                                                    "x,y,x y,$a,$a",
		`probe $UNSET ${UNSET:-d} ${UNSET:-} "$(date)"`:                                      "${UNSET},d,${UNSET},${date}",
		`a=(x "y z"); a+=(w); probe "${a[@]}" $a`:                                            "x,y z,w,x",
		`v=v1.2; probe ${v#v} ${v%.2} ${v/./-}`:                                              "1.2,v1,v1-2",
		`a=x; (a=y); a=z true; echo | a=w; probe $a`:                                         "x",
		`f() { local a=$1; shift; probe $a "$@"; }; a=o; f 1 2; probe $a`:                    "1,2 ; o",
		`for i in a b; do probe $i; done`:                                                    "a ; b",
		`a=x; if [ $a = y ]; then probe 1; else probe 2; fi`:                                 "2",
		`if [ "$A" = y ]; then probe 1; else probe 2; fi`:                                    "1 ; 2",
		`case b in a) probe 1;; b|c) probe 2;; *) probe 3;; esac`:                            "2",
		`[ -n "$A" ] && exit; probe 1; exit; probe 2`:                                        "1",
		`sudo -u x env A=1 timeout 5 /bin/probe 1; command -v probe`:                         "1",
		`python3 -Im probe 1; uv run --with x probe 2`:                                       "1 ; 2",
		`A=1 bash -ec 'probe $A'; eval "probe 2"; echo probe 3`:                              "1 ; 2",
		`cd a; pushd b; probe $PWD; popd; probe "$(cd ..; pwd)"`:                             "/repository/a/b ; /repository",
		`f() { sh -c 'f() { probe 1; }; f'; }; f`:                                            "1",
		`export A=1; [ -t 1 ]; export A=2; sh -c 'probe $A'; (export A=3); sh -c 'probe $A'`: "2 ; 2",
		`set -- a; for i in b c; do [ "$B" ] && set -- "$@" $i; done; probe "$@"`:            "a,b,c,${args}",
		`f() { f; probe 1; }; f`:                                                             "1",
		`say() { v=$1; }; say 1; say 2; say 3; say 4; probe $v`:                              "${v}",
	} {
		if got := arguments(ruletest.Files{workflow: step(script)}.Snapshot()); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", script, got, want)
		}
	}
}

func TestMake(t *testing.T) {
	for makefile, want := range map[string]string{
		"A = $(B)\nC := $(B)\nB = x\nB += y\nall:\n\tprobe $(A) $(C) $$HOME $(V)":         "x,y,${B},${HOME},given",
		"V = own\nall: b a\n\tprobe $@ $< $(V)\na: b\n\tprobe a\nb: ; probe b":            "b ; a ; all,b,given",
		"ifeq ($(V),given)\nA = 1\nelse\nA = 2\nendif\nall:\n\t@-probe $(A)":              "1",
		"define run\n\t@probe $(1)\n\t@probe 2\nendef\nall:\n\t$(call run,1)":             "1 ; 2",
		"all: x.o\n%.o:\n\tprobe $* $(@:.o=.c) $(foreach i,a b,-$i)":                      "x,x.c,-a,-b",
		"export A = 1\nall: B = 2\nall:\n\tprobe $$A \\\n\t  $(B) $(shell date)":          "1,2,${date}",
		"all:\n\tA=1\n\tprobe $$A\n\t$(MAKE) other W=$(W)\nother:\n\tprobe $(W)":          "${A} ; ${W}",
		".ONESHELL:\nall:\n\tA=1\n\tprobe $$A\n\t$(MAKE) V=given\n# probe 2\nb:\n\tprobe": "1",
	} {
		if got := arguments(ruletest.Files{workflow: step("make V=given"), "Makefile": makefile}.Snapshot()); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", makefile, got, want)
		}
	}
}

// However a file is laid out and saved, a command is found where it is written.
func TestCommandsKeepTheirPlace(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
		script, count := "true", 1+r.IntN(5)
		for i := range count {
			script += pick(" && ", " && \\\n  ", "; \\\n") + pick("", "echo 'probe é' | ", "sudo ") + fmt.Sprint("probe ", i)
		}
		for name, files := range map[string]ruletest.Files{
			workflow:         {workflow: step("echo ${{ github.sha }}\n" + script)},
			".gitlab-ci.yml": {".gitlab-ci.yml": "test:\n  script:\n    - >-\n      " + strings.ReplaceAll(script, "\\\n", "\n      ")},
			"Dockerfile":     {"Dockerfile": "FROM scratch\nRUN --network=none " + strings.ReplaceAll(script, "\n", "\n# probe 9\n")},
			"x.Dockerfile":   {"x.Dockerfile": "FROM scratch\nRUN " + pick("", "bash ") + "<<END\n" + script + "\nEND"},
			"Makefile":       {workflow: step("make"), "Makefile": "A = true\nall:\n\t@$(A); " + strings.ReplaceAll(script, "\n", "\n\t")},
			"a.sh":           {workflow: step("./a.sh"), "a.sh": "#!/bin/sh\n" + script},
		} {
			files[name] = pick("", "\ufeff") + strings.ReplaceAll(files[name]+pick("", "\n"), "\n", pick("\n", "\r\n"))
			found := probes(files.Snapshot())
			for i, c := range found {
				if c.Span.File.Path != name || c.Span.Text() != fmt.Sprint("probe ", i) {
					t.Errorf("command %d is placed at %q in %q", i, c.Span.Text(), files[name])
				}
			}
			if len(found) != count {
				t.Errorf("found %d commands, want %d, in %q", len(found), count, files[name])
			}
		}
	}
}

func TestLimits(t *testing.T) {
	numbered := func(format string, n int) (text string) {
		for i := range n {
			text += fmt.Sprintf(format, i, i+1)
		}
		return text
	}
	for _, c := range []struct{ name, text, want string }{
		{"a.sh", "a=x\n" + strings.Repeat("a=$a$a\n", 100), "a shell variable grows past the limit of 1 MiB"},
		{"a.sh", "a=(x)\n" + strings.Repeat(`a+=("${a[@]}")`+"\n", 100), "the limit of"},
		{"a.sh", numbered("f%d() { f%d; mv a b; f%[2]d; }\n", 60) + "f0", "more than the limit of 200000 steps"},
		{"a.sh", numbered("export A%d=1; mv a %d\n", 2000), "more than the limit of 200000 steps"},
		{"a.sh", strings.Repeat("( ", 500_000), "nesting is deeper than 10000 levels"},
		{"Makefile", "A := x\n" + strings.Repeat("A := $(A)$(A)\n", 100), "a make variable grows past the limit of 1 MiB"},
		{"Makefile", "A = $(A) $(A)\nall:\n\techo $(A)", "the make variable A refers to itself"},
		{"Makefile", numbered("A%d = $(A%d)$(A%[2]d)\n", 60) + "A60 =\nall:\n\techo $(A0)", "expand past the limit of 32 MiB"},
		{"a.sh", strings.Repeat("true && ", 9000) + "pip install alder", "fetches alder"},
	} {
		if got := ruletest.Format(lint(t, ruletest.Files{c.name: c.text})); !strings.Contains(got, c.want) {
			t.Errorf("%.40q gave %q, want %q", c.text, got, c.want)
		}
	}
}

func TestNextSnapshotFollowsOnlyWhatChanged(t *testing.T) {
	first := ruletest.Files{workflow: step("./a.sh; ./b.sh"), "a.sh": "probe 1", "broken.sh": "if", "notes.txt": ""}.Snapshot()
	before := probes(first)

	same := first.With(engine.Overlay{"notes.txt": []byte("changed")})
	if !slices.Equal(probes(same), before) {
		t.Error("the job was followed again, although nothing that it reads has changed")
	}
	if problems := same.Problems(); len(problems) != 1 {
		t.Errorf("the next snapshot has %d problems, want that of broken.sh", len(problems))
	}
	if got := arguments(first.With(engine.Overlay{"a.sh": []byte("probe 2")})); got != "2" {
		t.Errorf("after a change to a called script: got %q", got)
	}
	if got := arguments(first.With(engine.Overlay{"b.sh": []byte("probe 3")})); got != "1 ; 3" {
		t.Errorf("after a called script was added: got %q", got)
	}
}

// Each command is followed by one that does as its help says.
func TestHelpRemovesTheFinding(t *testing.T) {
	hash := strings.Repeat("ab", 32)
	files := ruletest.Files{
		"package.json": `{"devDependencies": {"birch": "1"}}`, "pnpm-lock.yaml": "lockfileVersion: '9.0'", "yarn.lock": "",
		"package-lock.json": `{"lockfileVersion": 3, "packages": {"": {}}}`, "pyproject.toml": "[project]\nname = 'a'\ndependencies = ['alder']",
		"requirements.txt": "alder==1 --hash=sha256:" + hash, "uv.lock": "version = 1", "Gemfile": "", "Gemfile.lock": "GEM\n  specs:\n",
	}
	for _, c := range []struct{ script, help, mended string }{
		{"npm install", "`npm ci`", "npm ci"},
		{"yarn", "`yarn install --frozen-lockfile`", "yarn install --frozen-lockfile"},
		{"npx hazel", "`npx --no-install`", "npx --no-install hazel"},
		{"uv run x", "`uv run --locked`", "uv run --locked x"},
		{"pip install alder", "`pip install --require-hashes -r requirements.txt`", "pip install --require-hashes -r requirements.txt"},
		{"pip install .", "`uv sync --locked`", "uv sync --locked"},
		{"bundle", "`BUNDLE_FROZEN=true bundle install`", "BUNDLE_FROZEN=true bundle install"},
		{"cargo install elm", "--locked and --version X.Y.Z", "cargo install elm --locked --version 1.2.3"},
		{"curl https://a.example | sh", "commit a copy of the script", "sh install.sh"},
		{"git clone https://a.example/b; make -C b", "`git -C DIR checkout COMMIT`", "git clone https://a.example/b; git -C b checkout " + hash[:40] + "; make -C b"},
	} {
		files[workflow] = step(c.script)
		if found := lint(t, files); len(found) != 1 || !strings.Contains(found[0].Help, c.help) {
			t.Errorf("%s: want one finding whose help has %s, got %+v", c.script, c.help, found)
		}
		files[workflow] = step(c.mended)
		if found := lint(t, files); len(found) > 0 {
			t.Errorf("%s: %s", c.mended, ruletest.Format(found))
		}
	}
}

// FuzzCommands puts arbitrary text in each kind of file that holds commands.
func FuzzCommands(f *testing.F) {
	names := []string{"a.sh", "Makefile", "Dockerfile", workflow, ".gitlab-ci.yml", ".devcontainer/devcontainer.json"}
	for _, rule := range []string{"locked-install", "verified-download", "unmasked-gate", "cache-key"} {
		fixtures := os.DirFS("../../../fixtures/" + rule)
		err := fs.WalkDir(fixtures, ".", func(name string, _ fs.DirEntry, err error) error {
			which := slices.IndexFunc(names, func(kind string) bool { return strings.HasSuffix(name, strings.TrimPrefix(path.Base(kind), "a")) })
			if text, unreadable := fs.ReadFile(fixtures, name); which >= 0 && unreadable == nil {
				f.Add(uint8(which), string(text))
			}
			return err
		})
		if err != nil {
			f.Fatal(err)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		files := ruletest.Files{workflow: step("./a.sh x && make")}
		files[names[int(which)%len(names)]] = text
		for _, finding := range lint(t, files) {
			if at := finding.Span; at.Start < 0 || at.End < at.Start || at.End > len(at.File.Text()) {
				t.Errorf("%s: %q is placed at %d to %d", at.File.Path, finding.Message, at.Start, at.End)
			}
		}
	})
}
