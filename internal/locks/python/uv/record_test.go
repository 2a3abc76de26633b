package uv_test

import (
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func release(name, version, rest string) string {
	return "[[package]]\nname = '" + name + "'\nversion = '" + version + "'\nsource = { registry = 'https://index.example.org/simple' }\n" + rest +
		"\nwheels = [{ url = 'https://files.example.org/" + name + "-" + version + "-py3-none-any.whl', hash = 'sha256:" + strings.Repeat(name[:1], 64) + "' }]\n"
}

// small returns a project that needs elm, which needs fir, with more text for each of its two files.
func small(python, settings, head string) ruletest.Files {
	return ruletest.Files{
		"pyproject.toml": "[project]\nname = 'app'\nversion = '1'\nrequires-python = '" + python + "'\ndependencies = ['elm']\n[tool.uv]\n" + settings,
		"uv.lock": "version = 1\nrevision = 3\nrequires-python = '>=3.10'\n" + head + "\n[[package]]\nname = 'app'\nversion = '1'\nsource = { virtual = '.' }\n" +
			"dependencies = [{ name = 'elm' }]\nmetadata.requires-dist = [{ name = 'elm' }]\n" +
			release("elm", "2.0", "dependencies = [{ name = 'fir' }]") + release("fir", "1.0", ""),
	}
}

func list(findings string) []string {
	return strings.FieldsFunc(findings, func(r rune) bool { return r == ',' })
}

func TestSettings(t *testing.T) {
	const changed, unset = "pyproject.toml manifest-in-sync warning", "uv.lock manifest-in-sync warning"
	const cutoff = "options.exclude-newer = '2024-03-02T05:00:00Z'"
	const week = "options = { exclude-newer = '0001-01-01T00:00:00Z', exclude-newer-span = 'P1W' }"
	const standIn = "manifest.dependency-metadata = [{ name = 'elm', requires-dist = ['fir>=1'] }]"
	for _, c := range []struct{ settings, head, want string }{
		{"resolution = 'highest'", "", ""},
		{"resolution = 'lowest'", "", changed},
		{"resolution = 'lowest'", "options.resolution-mode = 'lowest'", ""},
		{"", "options.resolution-mode = 'lowest'", unset},
		{"exclude-newer = '2024-03-01'", cutoff, ""},
		{"exclude-newer = '2025-01-01T00:00:00Z'", cutoff, ""},
		{"exclude-newer = '2024-02-28'", cutoff, changed},
		{"exclude-newer = '1 week'", week, ""},
		{"exclude-newer = '3 days'", week, changed},
		{"exclude-newer-package.Elm = false", "options.exclude-newer-package.elm = false", ""},
		{"exclude-newer-package.elm = false", "", changed},
		{"exclude-newer-package.pine = false", "", ""},
		{`environments = "platform_system == 'Linux'"`, `supported-markers = ["sys_platform == 'linux'"]`, ""},
		{`environments = ["python_version >= '3.8'"]`, "", ""},
		{`required-environments = ["os_name == 'nt'"]`, "", changed},
		{"", `supported-markers = ["os_name == 'nt'"]`, unset},
		{"conflicts = [[{ extra = 'b' }, { extra = 'a' }]]", "conflicts = [[{ package = 'app', extra = 'a' }, { package = 'app', extra = 'b' }]]", ""},
		{"conflicts = [[{ extra = 'b' }, { group = 'a' }]]", "", changed},
		{"dependency-metadata = [{ name = 'Elm', requires-dist = ['fir >= 1.0'] }]", standIn, ""},
		{"dependency-metadata = [{ name = 'elm' }]", standIn, changed},
		{"", standIn, unset},
		{"index = [{ url = 'https://index.example.org/simple/', default = true }]", "", ""},
		{"index-url = 'https://index.example.org/other'", "", changed},
		{"dev-dependencies = []", "", changed},
	} {
		t.Run(c.settings+" against "+c.head, func(t *testing.T) { locktest.Expect(t, small(">=3.10", c.settings, c.head), list(c.want)...) })
	}
}

func TestUvTomlTakesThePlaceOfSettings(t *testing.T) {
	files := small(">=3.10", "resolution = 'lowest'\nsources.elm.git = 'https://git.example.org/elm'", "")
	files["uv.toml"] = "no-sources = true\n"
	locktest.Expect(t, files)
}

func TestPythonRange(t *testing.T) {
	const narrower, wider = "pyproject.toml manifest-in-sync warning", "pyproject.toml manifest-in-sync error"
	for python, want := range map[string]string{
		">= 3.10.0": "", ">=3.10,!=3.12.*": "", ">=3.9,!=3.9.*": "", ">=3.10,<4": narrower, "==3.10.*": narrower, ">=3.10.4": narrower, ">=3.9": wider,
	} {
		t.Run(python, func(t *testing.T) { locktest.Expect(t, small(python, "", ""), list(want)...) })
	}
	old := small(">=3.10,<4", "", "")
	old["uv.lock"] = strings.Replace(old["uv.lock"], "revision = 3\n", "", 1)
	locktest.Expect(t, old)
}

func TestScript(t *testing.T) {
	lock := "version = 1\nrequires-python = '>=3.10'\nmanifest.requirements = [{ name = 'fir', specifier = '<2' }]\n" + release("fir", "1.0", "")
	for metadata, want := range map[string]string{
		"# dependencies = [\n#   'fir<2',\n#\n# ]":                "",
		"# dependencies = ['fir>=2']":                             "run.py manifest-in-sync error",
		"# dependencies = []":                                     "run.py.lock manifest-in-sync warning",
		"# dependencies = ['fir<2']\n# requires-python = '>3.11'": "run.py manifest-in-sync warning",
		"# dependencies = [":                                      "run.py well-formed error",
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			script := strings.ReplaceAll("#!/usr/bin/env python\n# /// script\n"+metadata+"\n# ///\n# a remark\nimport fir\n", "\n", newline)
			locktest.Expect(t, ruletest.Files{"run.py": script, "run.py.lock": lock}, list(want)...)
		}
	}
}

func TestFilesThatNameTheirSource(t *testing.T) {
	const stale, left = "out/requirements.txt manifest-in-sync error", "out/requirements.txt manifest-in-sync warning"
	for _, c := range []struct{ command, pins, want string }{
		{"uv export -o out/requirements.txt", "elm==2.0 fir==1", ""},
		{"uv export", "elm==1.0 fir==1.0", stale},
		{"uv export", "elm==2.0", stale},
		{"uv export", "elm==2.0 fir==1.0 ash==1", left},
		{"uv export --prune fir", "elm==2.0", ""},
		{"uv export --no-emit-package=elm", "fir==1.0", ""},
		{"uv export --only-group docs", "fir==1.0", ""},
		{"uv export -o elsewhere.txt", "elm==1.0", ""},
		{"pip-compile --output-file=out/requirements.txt pyproject.toml", "elm==1.0", ""},
		{"pip-compile --output-file=out/requirements.txt pyproject.toml", "fir==1.0", "pyproject.toml manifest-in-sync error"},
		{"uv pip compile ../pyproject.toml -o requirements.txt", "elm==1.0 ash==1", left},
		{"uv pip compile wanted.in -o out/requirements.txt", "elm==1.0", "wanted.in manifest-in-sync error"},
	} {
		t.Run(c.command+" with "+c.pins, func(t *testing.T) {
			files := small(">=3.10", "", "")
			text := "# This file was autogenerated by uv via the following command:\n#    " + c.command + "\n"
			for pin := range strings.FieldsSeq(c.pins) {
				text += pin + " --hash=sha256:" + strings.Repeat(pin[:1], 64) + "\n"
				if pin == "ash==1" {
					text += "    # via app (pyproject.toml)\n"
				}
			}
			if strings.Contains(c.command, "wanted.in") {
				files["wanted.in"] = "elm>=2\n"
			}
			files["out/requirements.txt"] = text
			locktest.Expect(t, files, list(c.want)...)
		})
	}
}

func TestGroupOfAPathDependencyIsNotResolved(t *testing.T) {
	files := small(">=3.10", "sources.kit.path = 'kit'", "")
	files["pyproject.toml"] = strings.Replace(files["pyproject.toml"], "['elm']", "['elm', 'kit']", 1)
	files["kit/pyproject.toml"] = "[project]\nname = 'kit'\nversion = '1'\ndependencies = ['fir']\n[dependency-groups]\ndev = ['fir>1']\n"
	files["uv.lock"] = strings.ReplaceAll(files["uv.lock"], "{ name = 'elm' }", "{ name = 'elm' }, { name = 'kit', directory = 'kit' }") +
		"[[package]]\nname = 'kit'\nversion = '1'\nsource = { directory = 'kit' }\ndependencies = [{ name = 'fir' }]\n" +
		"metadata = { requires-dist = [{ name = 'fir' }], requires-dev.dev = [{ name = 'fir', specifier = '>1' }] }\n"
	locktest.Expect(t, files)
}
