package declared_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/rules/build"
	"github.com/lockcheck/lockcheck/rules/general"
	"github.com/lockcheck/lockcheck/rules/lock"
)

var (
	commit, sum = strings.Repeat("c0de", 10), strings.Repeat("5eed", 16)
	spell       = strings.NewReplacer("<commit>", commit, "<sum>", sum, "<git>", "https://git.example/elm.git", "<zip>", "https://files.example/elm.zip").Replace
)

const (
	moves      = "immutable-source error"
	mayMove    = "immutable-source unknown"
	runs       = "verified-download error"
	unverified = "verified-download warning"
	doubted    = "verified-download unknown"
	ranges     = "exact-pin error"
	malformed  = "hash-format error"
	weak       = "hash-strength warning"
	broken     = "well-formed error"
)

func module(source, more string) string {
	return "module \"elm\" {\n  source = \"" + source + "\"\n" + more + "\n}\n"
}

// samples has, for the name of a file, texts and what is found in them.
var samples = map[string]map[string]string{
	"main.tf": {
		module("git::<git>//sub?ref=<commit>", ""):                      "",
		module("git::<git>?depth=1&ref=v1", ""):                         moves,
		module("github.com/acme/elm", ""):                               moves,
		module("git@git.example:acme/elm.git?ref=c0dec0d", ""):          moves,
		module("git::<git>?ref=${var.ref}", ""):                         mayMove,
		module("hg::https://hg.example/elm?rev=<commit>", ""):           "",
		module("<zip>", ""):                                             runs,
		module("<zip>?checksum=<sum>", ""):                              "",
		module("<zip>?checksum=sha256:5eed", ""):                        malformed,
		module("<zip>?checksum=file:https://files.example/sums", ""):    runs,
		module("s3::https://store.example/elm.zip", ""):                 runs,
		module("oci://images.example/elm?digest=sha256:<sum>", ""):      "",
		module("acme/elm/cloud", `version = "1.2.0-rc.1"`):              "",
		module("acme/elm/cloud", `version = ">= 1, < 2"`):               ranges,
		module("acme/elm/cloud//sub", ""):                               ranges,
		module("acme/elm/cloud", "version = var.elm"):                   "exact-pin unknown",
		module("../elm", "") + module("${path.module}/elm", ""):         "",
		module("github.com/acme/elm", "") + "}":                         broken,
		"# lockcheck:ignore exact-pin ours\n" + module("a/elm/aws", ""): "",
	},
	"main.tf.json": {`{"module": {"elm": {"source": "git::<git>?ref=v1"}}}`: moves},
	"CMakeLists.txt": {
		"FETCHCONTENT_DECLARE (elm GIT_REPOSITORY <git> GIT_TAG \"<commit>\")":                      "",
		"FetchContent_Declare(elm GIT_REPOSITORY \"<git>\" GIT_SHALLOW ON)":                         moves,
		"FetchContent_Declare(elm GIT_REPOSITORY <git> GIT_TAG HEAD) # <commit>":                    moves,
		"FetchContent_Declare(elm GIT_REPOSITORY <git> GIT_TAG v${ELM})":                            moves,
		"FetchContent_Declare(elm GIT_REPOSITORY <git> GIT_TAG $ENV{ELM})":                          mayMove,
		"FetchContent_Declare(elm GIT_REPOSITORY ${HERE} GIT_TAG HEAD)":                             mayMove,
		"FetchContent_Populate(elm URL <zip>\n)":                                                    runs,
		"ExternalProject_Add(elm URL <zip> CMAKE_ARGS -DA=1 ${MORE})":                               runs,
		"ExternalProject_Add(elm URL <zip> ${MORE})\nExternalProject_Add(fir URL ${FIR})":           doubted,
		"ExternalProject_Add(elm URL <zip> URL_HASH sha256=<sum>)":                                  malformed,
		"ExternalProject_Add(elm URL <zip> URL_MD5 " + sum[:32] + ")":                               weak,
		"ExternalProject_Add(elm URL https://git.example/archive/<commit>.zip)":                     "",
		"ExternalProject_Add(elm URL https://git.example/archive/<commit>.zip <zip>)":               runs,
		"ExternalProject_Add(elm URL <zip> DOWNLOAD_COMMAND \"\")":                                  "",
		"ExternalProject_Add(elm DOWNLOAD_COMMAND curl -O <zip>)":                                   doubted,
		"ExternalProject_Add(elm URL ${PROJECT_SOURCE_DIR}/elm.zip)":                                "",
		"set(PIN URL_HASH SHA256=<sum>)\nFetchContent_Declare(elm URL <zip> ${PIN})":                "",
		"set(T main)\nset(T <commit>)\nFetchContent_Declare(elm GIT_REPOSITORY <git> GIT_TAG ${T})": "",
		"set(T <commit>)\nif(A)\nset(T v1)\nendif()\nCPMAddPackage(\"gh:acme/elm#${T}\")":           moves,
		"if(A)\nset(T v1)\nelse()\nset(T <commit>)\nendif()\nCPMAddPackage(\"gh:acme/elm#${T}\")":   moves,
		"set(T <commit>)\nfunction(get T)\nCPMAddPackage(\"gh:acme/elm#${T}\")\nendfunction()":      mayMove,
		"set(A ${B})\nset(B ${A}${A})\nCPMAddPackage(\"gh:acme/elm#${A}\")":                         mayMove,
		"CPMAddPackage(\"gl:acme/elm@1.0\")":                                                        moves,
		"CPMAddPackage(\"<git>#<commit>@1.0\")":                                                     "",
		"CPMAddPackage(URI \"<zip>\" OPTIONS \"A ON\")":                                             runs,
		"CPMAddPackage(NAME elm VERSION 1.0 GITHUB_REPOSITORY acme/elm)":                            moves,
		"CPMAddPackage(NAME elm VERSION 1.0 GITHUB_REPOSITORY acme/elm GIT_TAG <commit>)":           "",
		"file(DOWNLOAD <zip> LICENSE)":                                                              unverified,
		"file(DOWNLOAD <zip> ${TO})\ninclude(${TO})":                                                runs,
		"file(DOWNLOAD <zip> to)\nfile(SHA256 to actual)":                                           doubted,
		"file(DOWNLOAD <zip> STATUS exists)":                                                        "",
		"#[=[ ]]\nfile(DOWNLOAD <zip> to) ]=]\nmessage([[file(DOWNLOAD <zip> to)]] \"\\\")\")":      "",
		"file(DOWNLOAD <zip> to": broken,
		"# lockcheck:ignore immutable-source ours\nCPMAddPackage(\nGIT_REPOSITORY <git>\nGIT_TAG v1)": "",
	},
	"subprojects/elm.wrap": {
		"[wrap-git]\nurl = <git>\nrevision = v1\n[provide]\nrevision = <commit>\n":  moves,
		"[wrap-git]\n; note\nURL: <git>\nrevision=<commit>\n":                       "",
		"[wrap-file]\nsource_url = <zip>\nsource_hash = <sum>\npatch_url = <zip>\n": runs,
		"[wrap-file]\nsource_url = <zip>\nsource_hash = 5eed\n":                     malformed,
		"[wrap-file]\nsource_filename = elm.zip\n":                                  "",
		"[wrap-git]\nurl = <git>\nrevision = <commit>\nrevision = main\n":           broken,
		"[wrap-git]\nrevision = <commit>\n":                                         broken,
	},
	"deps.bzl": {
		`oci.pull(image = "images.example/elm", tag = "1")`:                                                                  unverified,
		`oci_pull(image = "images.example/elm@sha256:<sum>")`:                                                                "",
		`http_archive(name = "élm", url = "<zip>")`:                                                                          runs,
		`maybe(http_archive, name = "elm", urls = ["<zip>"], sha256 = "")`:                                                   runs,
		`http_file(name = "elm", urls = ["<zip>"], integrity = "sha256-5eed")`:                                               malformed,
		"D = {'u': '<zip>'}\nhttp_file(url = D['u'])":                                                                        unverified,
		"load('@bazel_tools//:http.bzl', get = 'http_jar')\nget(url = '<zip>')":                                              runs,
		"load('//:own.bzl', 'http_archive')\nhttp_archive(url = '<zip>')":                                                    doubted,
		"def deps():\n  http_archive(url = '<zip>', sha256 = E.sum)\nE = struct(sum = '<sum>')":                              "",
		"S = '<sum>'\ndef get(*, S):\n  http_archive(url = '<zip>', sha256 = S)":                                             doubted,
		"def get(**more):\n  while more:\n    http_archive(**more)":                                                          doubted,
		"C = '<commit>'\nhttp_archive(urls = ['https://git.example/%s.zip' % C, 'https://b.example/{c}.zip'.format(c = C)])": "",
		"def fetch(ctx):\n  ctx.download('<zip>', 'to')":                                                                     unverified,
		"def fetch(ctx):\n  ctx.download('<zip>', 'to', '<sum>')":                                                            "",
		`git_repository(remote = "<git>", tag = "v1")`:                                                                       moves,
		`git_override(remote = "<git>")`:                                                                                     moves,
		`new_git_repository(remote = "<git>", commit = "<commit>")`:                                                          "",
		`go_repository(importpath = "git.example/elm", tag = "v1")`:                                                          moves,
		`go_deps.archive_override(path = "elm", urls = ["<zip>"], sha256 = "<sum>")`:                                         "",
		`go_deps.archive_override(path = "elm", urls = ["<zip>"])`:                                                           runs,
		`http_archive(url = "<zip>"`:                                                                                         broken,
	},
	"kustomization.yaml": {
		"helmCharts:\n- {name: elm, repo: 'https://charts.example', version: 1.2.0}": "",
		"helmCharts:\n- {name: elm, repo: 'https://charts.example', version: 1.2}":   ranges,
		"bases:\n- github.com/acme/elm/web":                                          moves,
		"components:\n- ssh://git@git.example/elm?version=<commit>":                  "",
		"resources:\n- <git>//web?ref=c0dec0d":                                       moves,
		"resources:\n- https://github.com/acme/elm/releases/a.yaml":                  unverified,
		"resources:\n- https://raw.example/acme/elm/<commit>/a.yaml":                 "",
		"patches:\n- path: https://files.example/patch.yaml":                         unverified,
	},
	"gradle/wrapper/gradle-wrapper.properties": {"distributionUrl=https\\://files.example/gradle.zip\n": runs},
}

func lint(t *testing.T, files ruletest.Files) []engine.Finding {
	t.Helper()
	return ruletest.Lint(t, files, slices.DeleteFunc(slices.Concat(general.Rules(), lock.Rules(), build.Rules()), func(rule *engine.Rule) bool {
		return rule.OptIn || rule.Needs != 0
	})...)
}

func expect(t *testing.T, files ruletest.Files, want string) {
	t.Helper()
	findings := lint(t, files)
	var got []string
	for _, f := range findings {
		got = append(got, f.Rule.Name+" "+f.Severity.String())
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("%q gives %q, want %q\n%s", files, got, want, ruletest.Format(findings))
	}
}

func TestVerdicts(t *testing.T) {
	for name, texts := range samples {
		for text, want := range texts {
			expect(t, ruletest.Files{name: spell(text)}, want)
			expect(t, ruletest.Files{name: "\ufeff" + strings.ReplaceAll(spell(text), "\n", "\r\n")}, want)
		}
	}
}

func TestOtherFilesHaveASay(t *testing.T) {
	expect(t, ruletest.Files{"MODULE.bazel": "bazel_dep(name = 'elm')\n# lockcheck:ignore immutable-source ours\ngit_override(\nremote = 'git@git.example:elm')"}, "")
	uses := `CPMAddPackage("gh:acme/elm#${ELM}")`
	expect(t, ruletest.Files{"CMakeLists.txt": uses, "a.cmake": "set(ELM " + commit + ")"}, "")
	expect(t, ruletest.Files{"CMakeLists.txt": uses, "a.cmake": "set(ELM " + commit + ")", "b.cmake": "set(ELM v1)"}, mayMove)
	expect(t, ruletest.Files{"main.tf": module("acme/elm/cloud", ""), "override.tf": "module \"elm\" {\nversion = \"1.0.0\"\n}"}, "")
	expect(t, ruletest.Files{"main.tf": module("acme/elm/cloud", `version = "1.0.0"`), "a_override.tf": "module \"elm\" {\nversion = \"> 1\"\n}"}, ranges)
}

func TestAFilledSlotPins(t *testing.T) {
	pins := map[model.Means]string{model.ByHash: sum, model.ByCommit: commit, model.ByVersion: "1.0.0"}
	for name, texts := range samples {
		filled := 0
		for text := range texts {
			for _, d := range inputs.Downloads.Get(ruletest.Files{name: spell(text)}.Snapshot()) {
				if !d.Slot.Open() {
					continue
				}
				rewrites, err := engine.Apply(d.Slot.Fill(pins[d.By], ""))
				if err != nil {
					t.Fatal(err)
				}
				if filled++; !strings.Contains(text, "lockcheck:ignore") {
					expect(t, ruletest.Files{name: string(rewrites[0].Data)}, "")
				}
			}
		}
		if filled == 0 {
			t.Errorf("no sample of %s has a slot", name)
		}
	}
}

func FuzzFiles(f *testing.F) {
	names := slices.Sorted(maps.Keys(samples))
	for i, name := range names {
		for text := range samples[name] {
			f.Add(uint8(i), spell(text))
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		for _, finding := range lint(t, ruletest.Files{names[int(which)%len(names)]: text}) {
			if at := finding.Span; at.Start < 0 || at.End < at.Start || at.End > len(at.File.Text()) {
				t.Errorf("%q is placed at %d to %d", finding.Message, at.Start, at.End)
			}
		}
	})
}
