package pin

import (
	"context"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
)

const (
	fetchFlow  = ".github/workflows/a.yml"
	onLinux    = "on: push\njobs:\n  a:\n    runs-on: ubuntu-24.04\n    steps:\n"
	strictBash = "#!/bin/bash\nset -e\n"
	scratch    = "FROM scratch\n"
)

// fetched spells out what the samples abbreviate, and returns a sample before and after pinning.
func fetched(sample string) (before, after string) {
	return sides(strings.NewReplacer(
		"<url>", "https://files.example/elm-1.2-linux.sh", "<raw>", "https://raw.githubusercontent.com/acme/elm",
		"<check>", "| sha256sum -c -", "<temp>", `"$download"`, "<pipe>", "\x00",
	).Replace(sample))
}

func TestDownloadsAreCheckedAsPromised(t *testing.T) {
	for name, samples := range map[string][]string{
		"a.sh": {
			strictBash + "curl -o elm <url>«|\necho \"<sum>  elm\" <check>»\nsh elm\n",
			strictBash + "wget -P ~/in <url>«|\necho \"<sum> \" ~/in/elm-1.2-linux.sh <check>»\nsh ~/in/elm-1.2-linux.sh\n",
			"#!/bin/sh\ncurl -sO <url>«|\necho \"<sum>  elm-1.2-linux.sh\" <check> || exit 1»\nsh elm-1.2-linux.sh\n",
			strictBash + "curl <url> >\"$1/elm\" && «|\\\n  { echo \"<sum>  $1/elm\" <check> || exit 1; } && »chmod +x \"$1/elm\"\n\"$1/elm\"\n",
			strictBash + "V=1.2\n«|download=$(mktemp)\n»curl https://files.example/elm-$V.tgz «<pipe> tar xz|> <temp>\n" +
				"echo \"<sum>  $download\" | { sha256sum -c - || shasum -a 256 -c -; }\ntar xz < <temp>\nrm <temp>»\n",
			strictBash + "«bash <(curl <url>) -v|download=$(mktemp)\ncurl <url> > <temp>\necho \"<sum>  $download\" <check>\nbash <temp> -v\nrm <temp>»\n",
			strictBash + "«sh -c \"$(curl <url>)\"|download=$(mktemp)\ncurl <url> > <temp>\necho \"<sum>  $download\" <check>\nsh -c \"$(cat <temp>)\"\nrm <temp>»\n",
			strictBash + "curl <raw>/«v1.2.3|<commit>»/get.sh | sh«| # v1.2.3»\n",
			strictBash + "curl -L https://github.com/acme/elm/archive/«main|<commit>».tar.gz | tar xz --strip-components=1«| # main»\n",
			strictBash + "wget <url> <url>.2«|\necho \"<sum>  elm-1.2-linux.sh.2\" <check>\necho \"<sum>  elm-1.2-linux.sh\" <check>»\nsh elm-1.2-linux.sh\nsh elm-1.2-linux.sh.2\n",
			strictBash + "wget https://files.example/1.2/a https://files.example/1.2/b«|\necho \"<sum>  b\" | { sha256sum -c - || shasum -a 256 -c -; }\n" +
				"echo \"<sum>  a\" | { sha256sum -c - || shasum -a 256 -c -; }»\nsh a\nsh b\n",
			strictBash + "helm plugin install <git>«| --version <commit>»\n",
			strictBash + "git clone --depth 1 -b v1.2.3 <git>«|\ntest \"$(git -C elm rev-parse HEAD)\" = <commit>»\nmake -C elm\n",
			strictBash + "git clone <git>\ncd elm\ngit checkout «v1.2.3|<commit> # v1.2.3»\nmake\n",
		},
		"Makefile": {
			"V ?= 1.2\nelm:\n\t@curl -o $@ https://files.example/elm-$(V)-linux«| && \\\n\t\t{ echo \"<sum>  $@\" <check> || { rm -f $@; exit 1; }; }»\n\tchmod +x $@\n",
		},
		"Dockerfile": {
			scratch + "RUN wget -qO /bin/elm <url> \\\n«|  && echo \"<sum>  /bin/elm\" <check> \\\n»  && chmod +x /bin/elm\n",
			scratch + "RUN «|download=$(mktemp) \\\n    && »curl <url> «<pipe> sh|> <temp> \\\n    && echo \"<sum>  $download\" <check> \\\n    && sh < <temp> \\\n    && rm <temp>»\n",
			scratch + "ADD «|--checksum=sha256:<sum> \\\n    »<url> /elm\n",
			scratch + "ADD <git>#«v1.2.3|<commit>»:src /elm\n",
			"# syntax=docker/dockerfile:1\n" + scratch + "ARG V=v1.2.3\nADD «|--checksum=<commit> \\\n    »<git>#$V /elm\n",
		},
		fetchFlow: {
			onLinux + "      - run: «||\n          download=$(mktemp)\n          »curl <url> «<pipe> sh|> <temp>\n          echo \"<sum>  $download\" <check>\n" +
				"          sh < <temp>\n          rm <temp>»\n",
			onLinux + "      - run: |\n          «kubectl apply -f <url> -n a|download=$(mktemp)\n          curl -fsSL <url> > <temp>\n" +
				"          echo \"<sum>  $download\" <check>\n          kubectl apply -f - -n a < <temp>\n          rm <temp>»\n",
			strings.Replace(onLinux, "ubuntu-24.04", "macos-15", 1) + "      - run: |\n          curl -o elm <url>«|\n          echo \"<sum>  elm\" | shasum -a 256 -c -»\n          sh elm\n",
		},
		"package.json": {`{"scripts": {"get": "curl -o elm <url> && «|echo \"<sum>  elm\" <check> && »sh elm"}}`},
	} {
		for _, sample := range append(samples, windows(samples)...) {
			before, after := fetched(sample)
			before = strings.ReplaceAll(before, "\x00", "|")
			if name == "a.sh" && strings.HasPrefix(before, "\ufeff") { // no shell runs that
				continue
			}
			files := ruletest.Files{name: before}
			plan := pinAll(t, files)
			if got := applied(files, plan)[name]; got != after {
				t.Errorf("%s: got\n%s\nwant\n%s\nleft %v", name, got, after, plan.Left)
			}
		}
	}
}

func TestDownloadsAreLeftWithTheirReason(t *testing.T) {
	for _, c := range []struct{ path, text, reason string }{
		{"a.sh", "curl https://files.example/latest/elm-1.2.sh | sh", "names no version"},
		{"a.sh", "curl https://files.example/elm-1.2-$(uname).sh | sh", "worked out as it runs"},
		{"a.sh", "A=x\nif [ -f y ]; then A=y; fi\ncurl https://files.example/elm-1.2-$A.sh | sh", "several values"},
		{"a.sh", "for a in x y; do curl https://files.example/$a-1.2.sh | sh; done", "from run to run"},
		{"a.sh", "curl -H \"Authorization: $T\" <url> | sh", "credentials"},
		{"a.sh", "V=${1:-1.2}\ncurl https://files.example/elm-$V.sh | sh", "is a parameter"},
		{"a.sh", "curl <url> <url>.2 | sh", "joins them"},
		{"a.sh", "kubectl apply -f <url>", "save it to a file"},
		{"a.sh", "helm plugin install <git>\nhelm plugin update elm", "follows a branch"},
		{"CMakeLists.txt", "FetchContent_Declare(elm URL https://files.example/elm.zip)\n", "URL_HASH"},
		{"MODULE.bazel", "TAG = \"v1\"\ngit_override(module_name = \"elm\", remote = \"<git>\", tag = TAG)\n", "commit"},
		{"a.sh", "curl -L https://github.com/acme/elm/archive/release-1.2.tar.gz | tar xz", "is a branch"},
		{"a.sh", "curl <url> 2>&1 | sh", "cannot be rewritten"},
		{"a.sh", "curl https://files.example/key.asc | apt-key add -", "commit the key"},
		{"a.sh", "git clone -b main <git> && make -C elm", "follows a branch"},
		{"a.sh", "git clone -b v1.2.3 <git> && cd elm && make && git push", "follows a branch"},
		{"a.sh", "curl <raw>/main/a.sh | sh", "follows a branch"},
		{"update.sh", "curl <raw>/main/get.sh | sh", "follows a branch"},
		{"Makefile", "A = x\nifeq ($(shell uname),Linux)\nA = y\nendif\nall:\n\tcurl https://files.example/elm-1.2-$(A) | sh\n", "several values"},
		{"Makefile", "FLAGS =\nall:\n\tcurl <url> | sh -s $(FLAGS)\n", "cannot be rewritten"},
		{"Dockerfile", scratch + "ARG ARCH=amd64\nADD https://files.example/elm-1.2-$ARCH /elm\n", "several values"},
		{"Dockerfile", scratch + "ARG ELM=1.2\nADD https://files.example/elm-$ELM /elm\n", "compose.yaml also sets ELM"},
		{"Dockerfile", "# syntax=docker/dockerfile:1.4\n" + scratch + "ADD <url> /elm\n", "syntax"},
		{fetchFlow, strings.Replace(onLinux, "ubuntu-24.04", "windows-2025", 1) + "      - {shell: bash, run: curl <url> | sh}\n", "Windows"},
	} {
		text, _ := fetched(c.text)
		files := ruletest.Files{c.path: text}
		if c.path == "Dockerfile" {
			files["compose.yaml"] = "services:\n  a:\n    build:\n      args:\n        ELM: 2.0\n"
		}
		if plan := pinAll(t, files); len(plan.Changes) > 0 || len(plan.Left) != 1 || !strings.Contains(plan.Left[0].Reason, c.reason) {
			t.Errorf("%s\nchanged %v and left %v, want %q", text, plan.Changes, plan.Left, c.reason)
		}
	}
}

func TestEveryPromisedCheckReadsBack(t *testing.T) {
	forms := []string{
		"curl <url> | sudo bash -s -- a", "wget -qO- <url> | tar xz", "curl -o elm <url> && sh elm", "bash <(curl <url>)",
		"wget -O elm <url>; sh elm", "git clone -b v1.2.3 <git> && make -C elm", "curl <raw>/v1/get.sh | sh",
		"curl --version && sudo kubectl apply -f <url> --wait",
	}
	around := []string{"%", "first && %", "% && last", "first; %; last", "% || true", "if first; then %; fi", "(cd in && %); last", "first || %"}
	holders := [][2]string{
		{"a.sh", strictBash + "%\nlast\n"}, {"a.sh", "#!/bin/bash\nf() {\n  %\n}\nf\n"}, {"Makefile", "all:\n\t@%\n\tlast\n"}, {"justfile", "all:\n    %\n"},
		{"Dockerfile", scratch + "RUN %\n"}, {"Dockerfile", scratch + "RUN <<END\n%\nEND\n"}, {"package.json", `{"scripts": {"get": "%"}}`},
		{fetchFlow, onLinux + "      - run: %\n"}, {fetchFlow, onLinux + "      - run: >\n          %\n"}, {fetchFlow, onLinux + "      - run: '%'\n"},
		{".gitlab-ci.yml", "a:\n  script:\n    - %\n    - last\n"}, {"Taskfile.yml", "version: 3\ntasks:\n  a:\n    cmds:\n      - %\n"},
	}
	r := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		in := holders[r.IntN(len(holders))]
		text, _ := fetched(strings.Replace(in[1], "%", strings.Replace(around[r.IntN(len(around))], "%", forms[r.IntN(len(forms))], 1), 1))
		if plan := pinAll(t, ruletest.Files{in[0]: text}); len(plan.Changes) != 1 || len(plan.Left) > 0 {
			t.Errorf("%s\nleft %v", text, plan.Left)
		}
	}
}

func TestAComputedAddressIsQuotedAsMakeIsGivenIt(t *testing.T) {
	const address = "https://files.example/elm-1.2-$(OS).tgz"
	plan := pinAll(t, ruletest.Files{"Makefile": "OS = $(shell uname)\nELM := " + address + "\nall:\n\tcurl $(ELM) | tar xz\n"})
	if len(plan.Left) != 1 || plan.Left[0].Reference != address {
		t.Errorf("left %v", plan.Left)
	}
}

type loginPage struct{ engine.Remote }

func (loginPage) Download(_ context.Context, _ engine.Request, to io.Writer) error {
	_, err := io.WriteString(to, "\n<!DOCTYPE html>\n<title>Sign in</title>")
	return err
}

func TestAWebPageIsNotHashed(t *testing.T) {
	if _, err := lookup.SHA256(t.Context(), loginPage{}, "https://files.example/elm-1.2.sh"); err == nil || causeOf(err) != Unpinnable {
		t.Errorf("got %v", err)
	}
}
