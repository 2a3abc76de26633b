package jobs_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
)

const piped = "curl https://get.example/setup | sh"

// holders returns a repository for each kind of file that can hold a script.
func holders(script string) []ruletest.Files {
	all := []ruletest.Files{
		{"a.sh": script + "\n"},
		{workflow: step(script)},
		{".gitlab-ci.yml": "test:\n  script:\n    - |\n      " + strings.ReplaceAll(script, "\n", "\n      ") + "\n"},
		{"Dockerfile": "FROM scratch\nRUN <<'STOP'\n" + script + "\nSTOP\n"},
	}
	if !strings.Contains(script, "\n") {
		all = append(all,
			ruletest.Files{"Dockerfile": "FROM scratch\nRUN " + script + "\n"},
			ruletest.Files{"Makefile": "all:\n\t" + strings.ReplaceAll(script, "$", "$$") + "\n"},
			ruletest.Files{"Makefile": "all: ; " + strings.ReplaceAll(script, "$", "$$") + "\n"})
	}
	return all
}

// downloads returns the text of each command that is reported as an unverified download.
func downloads(t *testing.T, files ruletest.Files) (commands []string) {
	t.Helper()
	for _, finding := range lint(t, files) {
		if finding.Rule.Name == "verified-download" && finding.Severity != engine.Unknown {
			commands = append(commands, finding.Span.Text())
		}
	}
	return commands
}

func wantPiped(t *testing.T, files ruletest.Files, want bool) {
	t.Helper()
	if got := downloads(t, files); slices.Equal(got, []string{"curl https://get.example/setup"}) != want || !want && got != nil {
		t.Errorf("%q: reported %q", files, got)
	}
}

func TestValidShellIsRead(t *testing.T) {
	for _, script := range []string{
		`a="$(echo "$b"#"$c")"; ` + piped,
		`(echo ${b}#c; ` + piped + `)`,
		`((cd a; ls) | cat); ` + piped,
		`a=$((echo b; echo c) | sort); b=$((echo $((1 + 2))) 2>&1); ` + piped,
		`((` + piped + `) &)`,
		`m[a b]=1; m=([*.c]=2); echo ${m[x.y/z]}; ` + piped,
		`[ -z "$ZSH_NAME" ] || echo ${(%):-%x} $((1.5)); ` + piped,
		`eval "echo \${A_$B:-c}"; ` + piped,
		piped + "\nexit\nwhat follows ) is no shell",
	} {
		for _, files := range holders(script) {
			wantPiped(t, files, true)
			if problems := files.Snapshot(); len(probes(problems)) > 0 || len(problems.Problems()) > 0 {
				t.Errorf("%q: %v", files, problems.Problems())
			}
		}
	}
}

func TestAnyByteMayStandInAStringOrComment(t *testing.T) {
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 0))
		var bytes []byte
		for range 1 + r.IntN(6) {
			bytes = append(bytes, byte(0x80+r.IntN(0x80)))
		}
		text := string(bytes)
		for _, files := range holders(`echo "a` + text + `" '` + text + `'; ` + piped + " # " + text) {
			if files[workflow] == "" && files[".gitlab-ci.yml"] == "" { // YAML forbids them
				wantPiped(t, files, true)
			}
		}
	}
}

func TestOnlyACommentIsAnIgnore(t *testing.T) {
	const ignore = "# lockcheck:ignore verified-download a reason"
	for script, reported := range map[string]bool{
		`echo "a ` + ignore + `"; ` + piped:                 true,
		piped + `; echo 'a ` + ignore + `'`:                 true,
		"echo 'a\n" + ignore + "\n'; " + piped:              true,
		"cat <<END\n" + ignore + "\n$(" + piped + ")\nEND":  true,
		piped + " " + ignore:                                false,
		ignore + "\n" + piped:                               false,
		`echo "a ` + ignore + `"; ` + piped + " " + ignore:  false,
		"bash <<'END'\n" + ignore + "\n" + piped + "\nEND":  false,
		"sh -c '\n" + ignore + "\n" + piped + "\n'":         false,
		"a=$(\n" + ignore + "\n" + piped + "\n)":            false,
		"((ls) | cat)\n" + ignore + "\n" + piped + "\necho": false,
	} {
		for _, files := range holders(script) {
			wantPiped(t, files, reported)
		}
	}
	const steps = "jobs:\n  build:\n    steps:\n"
	for _, files := range []ruletest.Files{
		{workflow: steps + `      - {name: "a ` + ignore + `", run: "` + piped + `"}`},
		{workflow: steps + "      - name: |\n          " + ignore + "\n        run: " + piped},
		{"Dockerfile": "FROM scratch\nRUN [\"sh\", \"-c\", \"" + piped + "\", \"a " + ignore + "\"]"},
		{".devcontainer.json": `{"name": "a // lockcheck:ignore verified-download b", "postCreateCommand": "` + piped + `"}`},
	} {
		wantPiped(t, files, true)
	}
	for _, files := range []ruletest.Files{
		{workflow: steps + "      - run: | " + ignore + "\n          " + piped},
		{"Dockerfile": "FROM scratch\nRUN true && \\\n  " + ignore + "\n  " + piped},
		{"Makefile": "all:\n\t" + ignore + "\n\t" + piped},
		{"Makefile": "all:\n\t@" + piped + " " + ignore},
	} {
		wantPiped(t, files, false)
	}
}

func TestOnlyThisMachineAndItsServicesAreNoInput(t *testing.T) {
	for host, reported := range map[string]bool{
		"store.example.internal": true, "store.corp": true, "store.local": true, "10.1.2.3": true, "192.168.0.9:8080": true,
		"[fd00::1]": true, "store": true, "store:8081": true, "127.example": true,
		"localhost:8080": false, "127.0.0.1": false, "[::1]:80": false, "app.localhost": false, "host.docker.internal": false, "web:80": false,
	} {
		run := "curl http://" + host + "/setup | sh"
		for _, files := range []ruletest.Files{
			{workflow: step(run) + "    services:\n      web: {image: registry.example/web}\n"},
			{".gitlab-ci.yml": "test:\n  services: [{name: registry.example/a, alias: web}]\n  script: " + run},
			{".gitlab-ci.yml": "test:\n  services: ['web:1']\n  script: " + run},
		} {
			if got := downloads(t, files); (got != nil) != reported {
				t.Errorf("%q: reported %q", files, got)
			}
		}
	}
}

func TestAPatternNamesEveryDownload(t *testing.T) {
	for _, use := range []string{"rpm -i *.rpm", "rpm -i ?.rpm", "rpm -i ./[ab].rpm", "mv *.rpm in/ && rpm -i in/*", "install *.rpm /opt"} {
		if got := downloads(t, ruletest.Files{"a.sh": "wget https://get.example/a.rpm\nwget https://get.example/b.rpm\n" + use}); len(got) != 2 {
			t.Errorf("%s: reported %q", use, got)
		}
	}
}

func TestACheckGuardsLaterSteps(t *testing.T) {
	check := "      - id: sum\n        run: curl -o f https://get.example/f && echo '" + strings.Repeat("5c", 32) + "  f' | sha256sum -c\n"
	const use, lenient = "      - run: sh f\n", "        continue-on-error: true\n"
	for steps, reported := range map[string]bool{
		check + use:                            false,
		check + lenient + use:                  true,
		check + use + "        if: always()\n": true,
		check + lenient + use + "        if: steps.sum.outcome == 'success'\n": false,
	} {
		if got := downloads(t, ruletest.Files{workflow: "jobs:\n  build:\n    steps:\n" + steps}); (got != nil) != reported {
			t.Errorf("%s: reported %q", steps, got)
		}
	}
}

func TestMask(t *testing.T) {
	for script, masked := range map[string]bool{
		"f() { probe; echo; }; f":           false,
		"f() { probe; echo; }; f || exit 1": true,
		"f() { echo; probe; }; f || exit 1": false,
		"! probe":                           true,
		"if ! probe; then exit 1; fi":       false,
		"out=$(probe); echo":                false,
		"out=$(probe; echo)":                true,
		`echo "$(probe)"`:                   true,
		"make":                              false,
		"make lenient":                      true,
		"make -i":                           true,
		"MAKEFLAGS=ki make":                 true,
	} {
		found := probes(ruletest.Files{workflow: step(script), "Makefile": "all lenient:\n\tprobe\n.IGNORE: lenient\n"}.Snapshot())
		if len(found) != 1 || (found[0].Mask != nil) != masked {
			t.Errorf("%s: want one run whose failure is hidden: %t", script, masked)
		}
	}
}

func TestACheckMayReadTheDownloadOnItsInput(t *testing.T) {
	check := "sha256sum -c <(echo '" + strings.Repeat("5c", 32) + "  -')"
	for _, script := range []string{
		"code=$(curl https://get.example/setup)\n" + check + ` <<<"$code"` + "\n" + `eval "$code"`,
		"curl -o f https://get.example/setup\n" + check + " <f\nsh f",
	} {
		wantPiped(t, ruletest.Files{workflow: step(script)}, false)
		if got := downloads(t, ruletest.Files{workflow: step(strings.Replace(script, "  -'", "  other'", 1))}); len(got) != 1 {
			t.Errorf("%s, with a list that names another file: reported %q", script, got)
		}
	}
}

func TestOnlyAStandInIsCutOutOfASubject(t *testing.T) {
	for written, want := range map[string]string{
		"https://store.example/repository/a.txt":        "https://store.example/repository/a.txt",
		"https://store.example/current-directory/a.txt": "https://store.example/current-directory/a.txt",
		"/opt/repository/a.txt":                         "/opt/repository/a.txt",
		"$STORE/repository/a.txt":                       "${STORE}/repository/a.txt",
		"/repository/$NAME.txt":                         "/repository/${NAME}.txt",
		"$GITHUB_WORKSPACE/$NAME/repository/a.txt":      "${NAME}/repository/a.txt",
	} {
		if found := lint(t, ruletest.Files{workflow: step("pip install -r " + written)}); len(found) != 1 || found[0].Subject != want {
			t.Errorf("%s: want the subject %s, got %+v", written, want, found)
		}
	}
}
