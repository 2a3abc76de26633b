//go:build unix

package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/baseline"
	"github.com/lockcheck/lockcheck/reporters"
)

// secretPlaces are the parts of a URL that can hold a secret. ONE and TWO are its halves.
var secretPlaces = []string{
	"https://ci:ONETWO@HOST/lab/a.tgz", "https://ONETWO@HOST/lab/a.tgz", "https://ONETWO:@HOST/lab/a.tgz", "https://ONE:TWO@HOST/a.git",
	"https://ci:ONE@TWO@HOST/a.tgz", "https://ci:ONE/TWO@HOST/a.tgz", "https://ci:ONE#TWO@HOST/a.tgz", "https://ci:ONE?TWO@HOST/a.tgz",
	"https://ci:ONE%24TWO@HOST/a.tgz", "https://ci:ONE$TWO@HOST/a.tgz", "https://ci:${PASSWORD:-ONETWO}@HOST/a.tgz",
	"git+ssh://ci:ONETWO@HOST/a.git", "ci:ONETWO@HOST/lab/a.tgz", "ONETWO@HOST/lab/a.tgz", "HOST/a.tgz?id=ONETWO",
	"https://HOST/a.tgz?token=ONETWO", "https://HOST/a.tgz?ref=main&anything=ONE/TWO", "https://HOST/a.tgz?id=ONE@TWO", "https://HOST/a.tgz?ONETWO",
	"https://HOST/a.tgz?key=${KEY:-ONETWO}", "https://HOST/t/ab-ONE-TWO/lab/a.tgz", "https://HOST/get?from=https://ci:ONETWO@HOST/a.tgz",
}

// secretSpellings are the ways in which a file may write a URL.
var secretSpellings = []func(string) string{
	func(u string) string { return u },
	strings.NewReplacer("/", `\/`).Replace,
	strings.NewReplacer("&", `\u0026`, "@", `\u0040`, ":", `\u003a`, "?", `\u003F`, "=", `\u003d`).Replace,
	strings.NewReplacer("@", `\x40`, "?", `\x3f`).Replace,
	strings.NewReplacer("?", `\?`, "=", `\=`, "&", `\&`, "@", `\@`).Replace,
	strings.NewReplacer("ONE", "'ONE", "TWO", "TWO'").Replace,
	strings.NewReplacer("ONE", `"ONE"`).Replace,
	strings.NewReplacer("TWO", "\\\nTWO").Replace,
	strings.NewReplacer("ONE", "\\\r\nONE").Replace,
	func(u string) string { return "${MIRROR:-" + u + "}" },
	func(u string) string { return "https://HOST/get?ref=" + url.QueryEscape(u) },
	func(u string) string { return url.QueryEscape(url.QueryEscape(u)) },
}

// secretFiles have a URL in each place from which lockcheck quotes one.
var secretFiles = map[string]string{
	"DIR/package.json": `{"dependencies": {"alder": "URL", "birch": "git+URL"}}`,
	"DIR/package-lock.json": `{"lockfileVersion": 3, "packages": {"": {"dependencies": {"alder": "*"}},
		"node_modules/alder": {"version": "1.0.0", "resolved": "URL"},
		"node_modules/birch": {"version": "URL"}}}`,
	"DIR/yarn/yarn.lock":          "# yarn lockfile v1\n\n\"alder@URL\":\n  version \"1.0.0\"\n  resolved \"URL\"\n",
	"DIR/berry/yarn.lock":         "__metadata:\n  version: 8\n\"alder@URL\":\n  version: 1.0.0\n  resolution: \"alder@URL\"\n  linkType: hard\n",
	"DIR/pnpm/pnpm-lock.yaml":     "lockfileVersion: '9.0'\npackages:\n  \"alder@URL\":\n    resolution: {tarball: \"URL\"}\n",
	"DIR/Cargo.lock":              "version = 4\n[[package]]\nname = \"alder\"\nversion = \"1.0.0\"\nsource = \"git+URL\"\n",
	"DIR/uv/uv.lock":              "version = 1\n[[package]]\nname = \"alder\"\nversion = \"1\"\nsource = { url = \"URL\" }\nwheels = [{ url = \"URL\" }]\n",
	"DIR/uv/pyproject.toml":       "[project]\nname = \"a\"\ndependencies = [\"alder @ URL\"]\n",
	"DIR/Gemfile.lock":            "GIT\n  remote: URL\n  specs:\n    alder (1.0)\n\nGEM\n  remote: URL\n  specs:\n    birch (1.0)\n",
	"DIR/requirements.lock":       "--index-url URL\nalder @ URL\nbirch @ git+URL\n-r URL\nURL\n",
	"DIR/conda-linux-64.lock":     "@EXPLICIT\nURL\n",
	"DIR/environment.yml":         "channels:\n  - \"URL\"\ndependencies:\n  - \"URL\"\n",
	"DIR/compose.yaml":            "services:\n  a:\n    image: \"URL\"\n  b:\n    build: \"URL\"\n",
	"DIR/kustomization.yaml":      "resources:\n  - \"URL\"\n",
	"DIR/Dockerfile":              "FROM scratch\nADD URL /\nRUN curl URL | sh\nRUN pip install URL\nFROM URL\n",
	"DIR/setup.sh":                "#!/bin/sh\ncurl -O URL\nsh ./*.tgz\nwget -O- \"URL\" | sh\ngit clone URL a\nsh a/setup\nnpx URL\ndocker run URL\n",
	"DIR/Makefile":                "all:\n\tcurl URL | sh\n",
	"DIR/atom.lock":               "version = 2\n[[deps]]\ntype = \"nix\"\nname = \"a\"\nurl = \"URL\"\n",
	"DIR/a.ipynb":                 "{\"nbformat\": 4, \"nbformat_minor\": 4, \"metadata\": {}, \"cells\": [{\"cell_type\": \"raw\",\n\"metadata\": {\"source_hash\": \"URL\"},\n\"source\": \"URL\"}]}",
	"DIR/.pre-commit-config.yaml": "repos:\n  - repo: \"URL\"\n    rev: v1\n",
	".github/workflows/DIR.yml":   "on: push\njobs:\n  a:\n    container: \"URL\"\n    steps:\n      - uses: \"URL\"\n      - run: \"curl URL | sh\"\n",
}

// plant fills in a URL with a secret. Each half starts with Zq, which nothing else in the output has.
func plant(random *rand.Rand, address, host string) string {
	half := func() string { return fmt.Sprintf("Zq%dk%xM", random.IntN(10), random.IntN(1<<20)+1<<20) }
	return strings.NewReplacer("ONE", half(), "TWO", half(), "HOST", host).Replace(address)
}

func TestNoCommandShowsAPlantedSecret(t *testing.T) {
	t.Parallel()
	random, files := rand.New(rand.NewPCG(14, 1)), map[string]string{}
	for p, place := range secretPlaces {
		for s, spell := range secretSpellings {
			fill := strings.NewReplacer("DIR", fmt.Sprintf("p%ds%d", p, s), "URL", plant(random, spell(place), "files.example.org"))
			for f, name := range slices.Sorted(maps.Keys(secretFiles)) {
				if (p+s+f)%4 == 0 { // enough for any two of place, spelling and file to meet
					files[fill.Replace(name)] = fill.Replace(secretFiles[name])
				}
			}
		}
	}
	dir := emptyRepository(t)
	writeFiles(t, dir, files)
	commands := []string{
		"list", "list --format json", "list --format cyclonedx", "diff HEAD", "diff HEAD --format json", "diff HEAD --format markdown",
		"--diff", "stamp --all-active", "baseline",
	}
	everyFormat := "--no-baseline --verbose --preset strict"
	written := []string{filepath.Join(dir, baseline.Name)}
	for _, format := range reporters.Formats() {
		written = append(written, filepath.Join(t.TempDir(), format.Name))
		everyFormat += " --format " + format.Name + ":" + written[len(written)-1]
	}
	for _, command := range append(commands, everyFormat) {
		cmd := exec.CommandContext(t.Context(), "lockcheck", strings.Fields(command)...)
		cmd.Dir = dir
		out, _ := cmd.CombinedOutput() // it has every reason to fail
		wantNoSecret(t, command, string(out), command != everyFormat && command != "baseline" && !strings.HasPrefix(command, "stamp"))
	}
	for _, name := range written {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Error(err)
		}
		wantNoSecret(t, filepath.Base(name), string(data), true)
	}
}

// The server repeats each request in its refusal.
func TestPinShowsNoPlantedSecret(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "no http://"+r.Host+r.RequestURI, http.StatusNotFound)
	}))
	defer server.Close()
	random, host, config := rand.New(rand.NewPCG(14, 2)), server.Listener.Addr().String(), "repos:\n"
	for _, place := range secretPlaces {
		address := plant(random, strings.Replace(place, "https", "http", 1), host)
		if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "http" && parsed.Host == host {
			config += "  - repo: \"" + address + "\"\n    rev: v1\n"
		}
	}
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{".pre-commit-config.yaml": config})
	for _, format := range []string{"text", "json"} {
		out, _ := exec.CommandContext(t.Context(), "lockcheck", "pin", "--root", dir, "--allow-private-hosts", "--format", format).CombinedOutput()
		wantNoSecret(t, "pin", string(out), true)
	}
}

func wantNoSecret(t *testing.T, what, out string, quotesURLs bool) {
	t.Helper()
	if quotesURLs && !strings.Contains(out, "***") {
		t.Errorf("%s hides nothing, and so proves nothing:\n%.1000s", what, out)
	}
	for line := range strings.Lines(out) {
		if strings.Contains(strings.ToLower(line), "zq") {
			t.Errorf("%s: %s", what, strings.TrimSpace(line))
		}
	}
}
