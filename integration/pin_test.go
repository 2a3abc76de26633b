//go:build integration

package integration_test

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// In these files, «text» is there only after pinning, and ‹text› only before.
var filesToPin = map[string]string{
	"Dockerfile": "ARG BASE=REGISTRY/alder:1«@ALDER»\r\n# A comment.\r\nFROM $BASE AS build\r\nFROM REGISTRY/birch«:latest@BIRCH»\r\n",
	"compose.yaml": `services:
  store:
    image: "${STORE:-REGISTRY/alder:1«@ALDER»}"   # spaced out
  ours:
    image: REGISTRY/ours:1 # lockcheck:ignore tag-plus-digest published from here
`,
	".github/workflows/test.yml": `on: push
jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        box: ["REGISTRY/alder:1«@ALDER»", "REGISTRY/birch:latest«@BIRCH»"]
    container: ${{ matrix.box }}
    steps:
      - uses: acme/setup@‹v1.0.0›«SETUP # v1.0.0»
      - {uses: 'renamed/setup/cache@‹main›«SETUP»'}« # main» # keeps the cache warm
`,
	".pre-commit-config.yaml": `repos:
  - repo: GIT/acme/tidy
    rev: ‹v2.0.0›«TIDY  # frozen: v2.0.0»
    hooks: [{id: tidy}]
`,
}

// without drops the parts of a text between two marks, and the other marks themselves.
func without(text, opening, closing string) string {
	for strings.Contains(text, opening) {
		before, rest, _ := strings.Cut(text, opening)
		_, after, _ := strings.Cut(rest, closing)
		text = before + after
	}
	return strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(text)
}

func TestPinTakesARepositoryFromFailingToClean(t *testing.T) {
	t.Parallel()
	registry, host := startImageRegistry(t, false), startGitHost(t)
	values := []string{
		"REGISTRY", registry.host, "GIT", host.url, "ALDER", registry.push("alder:1").digest, "BIRCH", registry.push("birch:latest").digest,
		"SETUP", host.release("acme/setup", "v1.0.0"), "TIDY", host.release("acme/tidy", "v2.0.0"),
	}
	s := newOnlineSandbox(t, host.url)
	check := func(opening, closing string) {
		t.Helper()
		for name, text := range filesToPin {
			if got, want := s.read(name), strings.NewReplacer(values...).Replace(without(text, opening, closing)); got != want {
				t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
			}
		}
	}
	for name, text := range filesToPin {
		s.write(name, strings.NewReplacer(values...).Replace(without(text, "«", "»")))
	}
	s.commit()
	s.run(1, lockcheck)

	s.write(".git/pins.diff", s.run(0, lockcheck, "pin", "--diff").stdout)
	check("«", "»")
	s.run(0, "git", "apply", ".git/pins.diff")
	check("‹", "›")
	s.run(0, "git", "checkout", "--", ".")

	s.run(0, lockcheck, "pin")
	check("‹", "›")
	s.run(0, lockcheck, "run", "--online", "--fail-on", "unknown")
	s.run(0, "actionlint")
	s.run(0, "pre-commit", "validate-config", ".pre-commit-config.yaml")
	wantText(t, s.run(0, lockcheck, "pin", "--update").stdout, "0 changed, 0 left")

	values[5], values[9] = registry.push("alder:1").digest, host.release("acme/setup", "v1.0.0")
	wantText(t, s.run(1, lockcheck, "run", "--online", "--format", "line").stdout,
		"Dockerfile:3:6: warning: "+registry.host+"/alder:1 has moved to "+values[5], "error: acme/setup@v1.0.0 is the commit "+values[9])
	wantText(t, s.run(0, lockcheck, "pin").stdout, "0 changed, 0 left")
	s.run(0, lockcheck, "pin", "--update")
	check("‹", "›")
	s.run(0, lockcheck, "run", "--online", "--fail-on", "unknown")
}

func TestPinKeepsTheLedgerInStep(t *testing.T) {
	t.Parallel()
	const ledger = "requirements/image-lock.json"
	registry := startImageRegistry(t, false)
	first := registry.push("alder:1")
	s := newOnlineSandbox(t, "http://"+registry.host)
	s.write(ledger, `{"schema": 1, "images": []}`)
	s.write("Dockerfile", "FROM "+registry.host+"/alder:1\n")
	s.run(0, lockcheck, "pin")
	wantText(t, s.read(ledger), `"digest": "`+first.digest, `"linux/amd64": "`+first.amd64, `"linux/arm64": "`+first.arm64)
	s.run(0, lockcheck, "run", "--online")

	// A forged child agrees with every file, so only the registry can tell.
	other := registry.push("alder:2")
	sound := s.read(ledger)
	s.write(ledger, strings.Replace(sound, first.arm64, other.arm64, 1))
	s.run(0, lockcheck, "run")
	wantText(t, s.run(1, lockcheck, "run", "--online").stdout, "does not have this digest for linux/arm64")
	s.write(ledger, sound)

	moved := registry.push("alder:1")
	wantText(t, s.run(1, lockcheck, "run", "--online").stdout, "which is not the ledger's digest")
	s.run(0, lockcheck, "pin", "--update")
	want := strings.NewReplacer(first.digest, moved.digest, first.amd64, moved.amd64, first.arm64, moved.arm64).Replace(sound)
	if s.read(ledger) != want {
		t.Errorf("the ledger is\n%s\nwant\n%s", s.read(ledger), want)
	}

	s.write("Dockerfile", "FROM "+registry.host+"/alder:2\n")
	wantText(t, s.run(0, lockcheck, "pin").stdout, "dropped "+registry.host+"/alder:1")
	s.run(0, lockcheck, "run", "--online")
}

func TestPinUsesDockerCredentials(t *testing.T) {
	t.Parallel()
	registry := startImageRegistry(t, true)
	index := registry.push("alder:1")
	s := newOnlineSandbox(t, "http://"+registry.host)
	s.write("Dockerfile", "FROM "+registry.host+"/alder:1\nFROM "+registry.host+"/alder:absent\n")
	wantText(t, s.run(2, lockcheck, "pin").stdout, "docker login "+registry.host, "0 changed, 2 left")

	login := base64.StdEncoding.EncodeToString([]byte(registryUser + ":" + registryPassword))
	s.write(".docker/config.json", fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, registry.host, login))
	wantText(t, s.run(1, lockcheck, "pin").stdout, "does not have it (404)", "1 changed, 1 left")
	wantText(t, s.read("Dockerfile"), "alder:1@"+index.digest+"\n", "alder:absent\n")
}

func TestEachImageIsLookedUpOnce(t *testing.T) {
	t.Parallel()
	const images = 50
	registry := startImageRegistry(t, false)
	s := newOnlineSandbox(t, "http://"+registry.host)
	var dockerfile strings.Builder
	for i := range images {
		registry.push(fmt.Sprintf("image%d:1", i))
		fmt.Fprintf(&dockerfile, "FROM %s/image%d:1\n", registry.host, i)
	}
	for _, dir := range []string{"a", "b", "c", "d"} {
		s.write(dir+"/Dockerfile", dockerfile.String())
	}
	for _, args := range [][]string{{"pin"}, {"run", "--online"}} {
		registry.requests.Store(0)
		s.run(0, lockcheck, args...)
		if n := registry.requests.Load(); n != images+1 { // and one to learn how to log in
			t.Errorf("%s made %d requests for %d images", args, n, images)
		}
	}
}

func TestPinReadsALocalRepository(t *testing.T) {
	t.Parallel()
	host := startGitHost(t)
	commit := host.release("tidy", "v1")
	s := newOnlineSandbox(t, host.url)
	s.write(".pre-commit-config.yaml", "repos:\n  - repo: "+host.path("tidy")+"\n    rev: v1\n")
	wantText(t, s.run(2, lockcheck, "pin", "--allow-private-hosts=false").stdout, "--allow-private-hosts")
	s.run(0, lockcheck, "pin")
	wantText(t, s.read(".pre-commit-config.yaml"), "rev: "+commit+"  # frozen: v1\n")
}

// askAll writes files that put a question of each kind to one server, and runs the network rules on them.
func askAll(t *testing.T, s *sandbox, scheme, host string, args ...string) (messages []string) {
	t.Helper()
	s.write("Dockerfile", "FROM "+host+"/alder:1@sha256:"+strings.Repeat("a", 64)+"\n")
	s.write(".pre-commit-config.yaml", "repos:\n  - repo: "+scheme+host+"/tidy\n    rev: "+strings.Repeat("c", 40)+" # frozen: v1.0.0\n")
	s.write("atom.lock", "schema = 2\n[sets]\n[deps]\n[fetch.data]\ndigest = \"sha1:"+strings.Repeat("d", 40)+"\"\nurl = \""+scheme+host+"/data\"\n")
	var report struct {
		Findings []struct{ Severity, Message string }
	}
	args = append(args, "--online", "--exit-zero", "--only", "image-current,pin-current,fetch-matches", "--format", "json")
	if err := json.Unmarshal([]byte(s.run(2, lockcheck, args...).stdout), &report); err != nil || len(report.Findings) != 3 {
		t.Fatalf("%v: %+v", err, report)
	}
	for _, f := range report.Findings {
		if messages = append(messages, f.Message); f.Severity != "unknown" {
			t.Errorf("%s: %s", f.Severity, f.Message)
		}
	}
	return messages
}

func TestNoAnswerIsUnknown(t *testing.T) {
	t.Parallel()
	for says, handler := range map[string]http.HandlerFunc{
		"silent": func(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() },
		"too many requests": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		},
		"answered 500": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) },
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			host := serveOnLoopback(t, handler)
			for _, message := range askAll(t, newOnlineSandbox(t, "http://"+host), "http://", host) {
				wantText(t, message, says)
			}
		})
	}
}

func TestRefusedServersGetNoRequest(t *testing.T) {
	t.Parallel()
	var requests atomic.Int64
	target := serveOnLoopback(t, func(http.ResponseWriter, *http.Request) { requests.Add(1) })
	s := newOnlineSandbox(t, "http://"+target)
	for _, message := range askAll(t, s, "http://", target, "--allow-private-hosts=false") {
		wantText(t, message, "--allow-private-hosts")
	}

	// A redirect from https to http is refused, whatever the flags.
	secure := httptest.NewTLSServer(http.RedirectHandler("http://"+target+"/", http.StatusFound))
	defer secure.Close()
	s.write("authority.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})))
	s.env = append(s.env, "SSL_CERT_FILE="+s.path("authority.pem"), "GIT_SSL_CAINFO="+s.path("authority.pem"))
	for _, message := range askAll(t, s, "https://", secure.Listener.Addr().String()) {
		wantText(t, message, "which is not allowed")
	}
	if n := requests.Load(); n != 0 {
		t.Errorf("the refused server got %d requests", n)
	}
}

func TestPinsFollowTheHistoryOfTheirRepository(t *testing.T) {
	t.Parallel()
	const name, workflow = "acme/setup", ".github/workflows/test.yml"
	host := startGitHost(t)
	git := func(args ...string) string {
		return strings.TrimSpace(host.run(0, "git", append([]string{"-C", name}, args...)...).stdout)
	}
	untagged := func() string {
		git("commit", "--quiet", "--allow-empty", "--message=work")
		return git("rev-parse", "HEAD")
	}
	first := host.release(name, "v4.1.0")
	between := untagged()
	current := host.release(name, "v4.2.2")
	git("tag", "v4")
	later := untagged()
	next := host.release(name, "v5.0.0")
	forked := git("commit-tree", "-p", next, "-m", "from a fork", next+"^{tree}")
	git("update-ref", "refs/pull/1/head", forked)

	s := newOnlineSandbox(t, host.url)
	const lead = "jobs:\n  a:\n    steps:\n      - uses: "
	for _, c := range []struct {
		revision string
		// online is part of what `run --online` says, and left of why `pin --update` does not move it.
		online, left string
	}{
		{revision: "v4", online: "is not pinned"},
		{revision: first + " # v4"},
		{revision: between + " # v4"},
		{revision: later + " # v4", left: "later than v4"},
		{revision: next + " # v4", online: "is v5.0.0, not v4", left: "is v5.0.0"},
		{revision: next + " # v4.2.2", online: "is the commit " + current, left: "is v5.0.0"},
		{revision: forked + " # v4", online: "leads to the commit " + forked},
		{revision: strings.Repeat("ab", 20) + " # v4", online: "leads to the commit"},
	} {
		s.write(workflow, lead+name+"@"+c.revision+"\n")
		wantText(t, s.run(min(len(c.online), 1), lockcheck, "run", "--online", "--fail-on", "unknown").stdout, c.online)
		wantText(t, s.run(min(len(c.left), 1), lockcheck, "pin", "--update").stdout, c.left)
		if c.left == "" {
			c.revision = current + " # v4.2.2"
		}
		wantText(t, s.read(workflow), "@"+c.revision+"\n")
	}

	s.write(workflow, lead+"renamed/setup@"+between+"\n")
	s.run(0, lockcheck, "run", "--online", "--fail-on", "unknown")
	s.write(workflow, lead+"renamed/setup@"+forked+"\n")
	wantText(t, s.run(1, lockcheck, "run", "--online").stdout, "leads to the commit")
}
