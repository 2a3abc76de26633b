package baseline_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/baseline"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/rules"
)

// A sample is a repository with a % where it varies.
type sample ruletest.Files

func (s sample) lint(t *testing.T, value string) *engine.Result {
	files := ruletest.Files{}
	for name, text := range s {
		files[name] = strings.ReplaceAll(text, "%", value)
	}
	offline := slices.DeleteFunc(rules.All(), func(r *engine.Rule) bool {
		return r.Needs != 0 || r.OptIn && r.Name != "system-package-pin"
	})
	return &engine.Result{Findings: ruletest.Lint(t, files, offline...)}
}

// stored returns the baseline of a result, by way of its file.
func stored(t *testing.T, result *engine.Result) baseline.Baseline {
	b, _ := baseline.Baseline{}.Update(result)
	data, err := b.Encode()
	if err == nil {
		b, err = baseline.Read(engine.NewFile(baseline.Name, data))
	}
	if err != nil || len(b) == 0 {
		t.Fatalf("%d entries: %v", len(b), err)
	}
	return b
}

func workflow(job string) sample {
	return sample{".github/workflows/ci.yml": "on: push\njobs:\n  test:\n    runs-on: ubuntu-24.04\n" + job}
}

func npmLock(entry string) sample {
	return sample{
		"package.json": `{"dependencies": {"oak": "*"}}`,
		"package-lock.json": `{"lockfileVersion": 3, "packages": {"": {"dependencies": {"oak": "*"}},
			"node_modules/oak": {` + entry + `}}}`,
	}
}

var (
	integrity = `"integrity": "sha512-` + strings.Repeat("A", 86) + `=="`
	sha256    = "sha256:" + strings.Repeat("a", 64)
)

var changes = map[string]struct {
	sample
	recorded  string
	same, new []string
}{
	"action": {
		workflow("    steps: [{uses: %}]"), "acme/setup@v4",
		[]string{"acme/setup@v5", "acme/setup@v4.1.0-rc.1", "Acme/Setup@v4"},
		[]string{"acme/setup@main", "acme2/setup@v4", "acme/setup/other@v4", "acme/setup@v4}, {uses: acme/setup@v5"},
	},
	"action on a branch": {workflow("    steps: [{uses: acme/setup@%}]"), "main", []string{"v1"}, []string{"experiment"}},
	"hook": {
		sample{".pre-commit-config.yaml": "repos:\n- {repo: %, hooks: [{id: tidy}]}"}, "'https://git.example/a/hooks', rev: v1.2.0",
		[]string{"'https://git.example/a/hooks', rev: 2.0.0"},
		[]string{"'https://git.example/b/hooks', rev: v1.2.0"},
	},
	"image": {
		sample{"Dockerfile": "FROM %"}, "registry.example:5000/oak:3.12",
		[]string{"registry.example:5000/oak:3.13-slim"},
		[]string{"registry.example:5001/oak:3.12", "registry.example:5000/oak", "registry.example:5000/oak:3.12@sha256:abc", "registry.example:5000/oak:3.12\nFROM registry.example:5000/oak:3.12"},
	},
	"matrix": {
		workflow("    strategy: {matrix: {image: [%]}}\n    container: ${{ matrix.image }}\n    steps: [{run: make}]"), "'oak:1', 'elm:1'",
		[]string{"'elm:2', 'oak:1'", "'oak:1'"},
		[]string{"'oak:1', 'ash:1'", "'oak:1', 'elm:1', 'elm:2'"},
	},
	"download": {
		workflow("    steps:\n    - run: curl '%' | sh"), "https://get.example/v1.2.3/oak-1.2.3.sh",
		[]string{"https://get.example/v1.10.0-rc1/oak-1.10.0-rc1.sh"},
		[]string{"https://get2.example/v1.2.3/oak-1.2.3.sh", "https://get.example/v1.2.3/elm-1.2.3.sh"},
	},
	"download from an address": {workflow("    steps:\n    - run: curl https://%/i.sh | sh"), "192.0.2.1", nil, []string{"192.0.2.2"}},
	"download from a forge": {
		workflow("    steps:\n    - run: curl https://raw.githubusercontent.com/%/i.sh | sh"), "team-1/oak/v0.39.1",
		[]string{"team-1/oak/v0.40.0"}, []string{"team-2/oak/v0.39.1", "team-1/oak/main"},
	},
	"download with a query": {
		workflow("    steps:\n    - run: curl 'https://get.example/i?%' | sh"), "tool=oak&release=1.2",
		[]string{"tool=oak&release=1.3"}, []string{"tool=elm&release=1.2"},
	},
	"downloads in a loop": {
		workflow("    steps:\n    - run: for tool in %; do curl https://get.example/$tool | sh; done"), "oak elm",
		[]string{"elm oak", "elm"}, []string{"oak elm ash", "oak ash"},
	},
	"install by a short address": {workflow("    steps:\n    - run: npm install -g oak@github:%/oak"), "a", nil, []string{"b"}},
	"install": {
		workflow("    steps:\n    - run: %"), "pip install oak==1.0 elm",
		[]string{"pip install elm oak==2.0", "pip install oak", "pip install oak && pip install elm"},
		[]string{"pip install oak ash", "pip install oak elm ash", "npm install -g oak elm", "pip install -i https://other.example/simple oak elm"},
	},
	"install from a repository": {
		workflow("    steps:\n    - run: cargo install --git https://git.example/% oak"), "a/oak", nil, []string{"b/oak"},
	},
	"system packages": {sample{"Dockerfile": "FROM scratch\nRUN apk add %"}, "oak elm", []string{"elm oak", "elm"}, []string{"oak elm ash"}},
	"hashless package": {
		npmLock(`"version": "%", "resolved": "https://registry.example/oak/-/oak-%.tgz"`), "1.0.0", []string{"2.0.0"}, nil,
	},
	"hashless package's host": {
		npmLock(`"version": "1.0.0", "resolved": "https://%/oak/-/oak-1.0.0.tgz"`), "registry.example", nil, []string{"other.example"},
	},
	"hashless archive": {
		sample{"requirements.lock": "elm==1.0 --hash=" + sha256 + "\noak @ https://files.example/%.tar.gz\n"}, "a/oak-1.0",
		[]string{"a/oak-1.1"}, []string{"b/oak-1.0"},
	},
	"another package's archive": {
		npmLock(`"version": "1.0.0", "resolved": "https://registry.example/%.tgz", ` + integrity), "elm/-/elm-1.0.0",
		nil, []string{"ash/-/ash-1.0.0", "elm/-/elm-0.1.0"},
	},
	"branch": {
		sample{"requirements.lock": "elm==1.0 --hash=" + sha256 + "\noak @ git+https://git.example/%\n"}, "a/oak@v1.0",
		[]string{"a/oak@v1.1"}, []string{"b/oak@v1.0", "a/oak@main"},
	},
	"plain http": {
		npmLock(`"version": "1.0.0", "resolved": "http://%/oak/-/oak-1.0.0.tgz", ` + integrity), "registry.example", nil, []string{"other.example"},
	},
	"missing dependency": {
		npmLock(`"version": "1.0.0", "dependencies": {%}, ` + integrity), `"elm": "^1"`, []string{`"elm": "^2"`}, []string{`"ash": "^1"`},
	},
	"unmet requirement": {
		sample{"requirements.in": "oak%\n", "requirements.txt": "oak==1.0 --hash=" + sha256 + "\n"}, ">=2", nil, []string{">=3", "\nelm"},
	},
	"invalid hash": {sample{"requirements.lock": "oak==1.0 --hash=sha256:%\n"}, "abc", nil, []string{"def"}},
}

func TestABaselineAcceptsOrdinaryWorkAndNothingElse(t *testing.T) {
	for name, c := range changes {
		t.Run(name, func(t *testing.T) {
			b := stored(t, c.lint(t, c.recorded))
			for _, value := range slices.Concat([]string{c.recorded}, c.same, c.new) {
				result := c.lint(t, value)
				if len(result.Findings) == 0 {
					t.Errorf("%q has no finding to accept", value)
				}
				baseline.Apply(result, b)
				if reported := len(result.Findings) > 0; reported != slices.Contains(c.new, value) {
					t.Errorf("%q under %+v leaves:\n%s", value, b, ruletest.Format(result.Findings))
				}
			}
		})
	}
}

func TestTheAddedLineIsTheNewOneInAnyOrder(t *testing.T) {
	random, dockerfile := rand.New(rand.NewPCG(1, 2)), sample{"Dockerfile": "%"}
	for range 50 {
		var lines []string
		for range 1 + random.IntN(6) {
			lines = append(lines, "FROM "+[]string{"oak:1", "oak:2", "elm:1"}[random.IntN(3)])
		}
		b := stored(t, dockerfile.lint(t, strings.Join(lines, "\n")))
		lines = append(lines, "FROM oak:9")
		random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		result := dockerfile.lint(t, strings.Join(lines, "\n"))
		if baseline.Apply(result, b); len(result.Findings) != 1 || result.Findings[0].Subject != "oak:9" {
			t.Fatalf("%q leaves:\n%s", lines, ruletest.Format(result.Findings))
		}
	}
}

func TestTwoRecordsOfOneFaultDoNotAcceptASecond(t *testing.T) {
	dockerfile := sample{"Dockerfile": "%"}
	result := dockerfile.lint(t, "FROM oak:1\nFROM oak:2")
	baseline.Apply(result, stored(t, dockerfile.lint(t, "FROM oak:2")), stored(t, dockerfile.lint(t, "FROM oak:1")))
	if len(result.Findings) != 1 {
		t.Errorf("got:\n%s", ruletest.Format(result.Findings))
	}
}
