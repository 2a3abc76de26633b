//go:build integration

package integration_test

import (
	"os"
	"strings"
	"testing"
)

// spelled fills in the words that the tables below share. The download never has the hash that is expected.
var spelled = strings.NewReplacer(
	"FETCH", "curl -fsSo tool.sh https://get.example/tool.sh",
	"CHECK", "sha256sum -c SUMS",
	"ACTUAL", `"$(sha256sum <tool.sh | cut -c-64)"`,
	"HASH", strings.Repeat("5c", 32),
	"USE", "sh tool.sh",
)

// agreesWithRun runs a command for real, with a curl that writes the wrong file, and requires lockcheck to
// report the download exactly if that file was run.
func agreesWithRun(t *testing.T, command string, files map[string]string) {
	t.Helper()
	s := newSandbox(t)
	s.write("SUMS", spelled.Replace("HASH  tool.sh\n"))
	s.write(".github/workflows/ci.yml", "jobs:\n  build:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: "+command+"\n")
	for name, text := range files {
		s.write(name, spelled.Replace(text)+"\n")
	}
	lint := s.command(lockcheck, "run", "--only", "verified-download,well-formed", "--fail-on", "unknown")
	report, _ := lint.CombinedOutput() // the verdict is in the exit code

	s.write("bin/curl", "#!/bin/sh\necho 'touch ran' >tool.sh\n")
	must(t, os.Chmod(s.path("bin/curl"), 0o777))
	s.env = append(s.env, "PATH="+s.path("bin")+":"+os.Getenv("PATH"), "MAKEFLAGS=")
	log, _ := s.command("bash", "-ec", command).CombinedOutput() // it may well fail
	if !strings.Contains(files["a.sh"], "rm ") {
		s.read("tool.sh") // the script came as far as the download
	}
	want := 0
	if _, err := os.Stat(s.path("ran")); err == nil {
		want = 1
	}
	if got := lint.ProcessState.ExitCode(); got != want {
		t.Errorf("%s\n%q\nlockcheck exits with %d, want %d\n%s%s", command, files, got, want, report, log)
	}
}

func TestVerifiedMeansThatTheShellStops(t *testing.T) {
	t.Parallel()
	for script := range strings.Lines(`CHECK; USE
CHECK && USE
CHECK || USE
CHECK || true; USE
CHECK || exit 1; USE
CHECK || exit 0; USE
CHECK || false; USE
CHECK || { echo bad; exit 1; }; USE
CHECK || { echo bad; false; }; USE
CHECK || (echo bad; exit 1); USE
CHECK || date; USE
CHECK || rm tool.sh; USE
CHECK || CHECK; USE
CHECK && echo good; USE
CHECK && date; USE
CHECK && echo good || exit 1; USE
CHECK && USE; echo done
CHECK && chmod +x tool.sh; USE
! CHECK; USE
! CHECK && exit 1; USE
CHECK & USE; wait
set +e; CHECK; set -e; USE
if CHECK; then USE; fi
if CHECK; then date; fi; USE
if CHECK; then echo good; else exit 1; fi; USE
if CHECK; then exit 1; fi; USE
if ! CHECK; then exit 1; fi; USE
if ! CHECK; then date; fi; USE
if ! CHECK; then echo bad; else USE; fi
if CHECK; USE; then echo good; fi
f() { CHECK; USE; }; f
f() { CHECK; USE; }; f || exit 1
f() { CHECK; USE; }; f && echo good
f() { CHECK; USE; }; true && f
f() { CHECK; USE; }; ! f
f() { CHECK; USE; }; if f; then echo good; fi
f() { CHECK; USE; }; while f; do break; done
f() { CHECK; USE; }; until f; do break; done
f() { CHECK; USE; }; f | cat
f() { CHECK; USE; }; g() { f; echo good; }; g || exit 1
f() { set -e; CHECK; USE; }; f || exit 1
f() { CHECK && USE; }; f || true
f() { CHECK || return 1; USE; }; f || true
f() { CHECK || return 1; }; f; USE
f() { CHECK || return 0; }; f; USE
f() { CHECK || return; echo good; }; f || exit 1; USE
f() { CHECK; }; f || exit 1; USE
f() { CHECK; }; f || true; USE
f() { CHECK; echo good; }; f || exit 1; USE
f() { CHECK; echo good; }; f && USE
f() { CHECK && echo good; }; f; USE
die() { echo "$1"; exit 1; }; CHECK || die bad; USE
die() { echo "$1"; exit 1; }; true || die 1; true || die 2; true || die 3; true || die 4; CHECK || die bad; USE
die() { echo "$1"; }; CHECK || die bad; USE
(CHECK; USE) || exit 1
(set -e; CHECK; USE) | cat
(CHECK || exit 1); USE
{ CHECK; USE; } || exit 1
{ CHECK && echo good; }; USE
out=$(CHECK); USE
out=$(CHECK; USE)
out=$(set -e; CHECK; USE)
out=$(set -e; CHECK; USE) || exit 1
out=$(CHECK; echo good); USE
out=$(CHECK) || exit 1; USE
echo "$(CHECK)"; USE
export out="$(CHECK)"; USE
[ "$(CHECK)" = "tool.sh: OK" ] || exit 1; USE
CHECK | cat; USE
CHECK | grep -q OK; USE
if CHECK | grep -q FAILED; then exit 1; fi; USE
cat SUMS | sha256sum -c; USE
eval 'CHECK; USE' || exit 1
. ./check.sh; USE
. ./check.sh || exit 1; USE
sh -e check.sh; USE
sh check.sh; USE
sh -e check.sh || true; USE
sh -e check.sh || exit 1; USE
sh -ec 'CHECK; USE' || true
CHECK; if [ $? -ne 0 ]; then exit 1; fi; USE
CHECK; if [ $? -ne 0 ]; then echo bad; fi; USE
CHECK; if [ "$?" = "0" ]; then USE; fi
CHECK; echo $?; USE
CHECK; status=$?; echo checked; [ $status -eq 0 ] || exit $status; USE
CHECK; case $? in 0) ;; *) exit 1 ;; esac; USE
status=0; CHECK || status=$?; [ $status -gt 0 ] && exit 1; USE
bad=0; CHECK || bad=1; if [ $bad = 1 ]; then exit 1; fi; USE
CHECK || bad=1; USE
good=true; CHECK || good=false; $good || exit 1; USE
for i in 1; do CHECK || continue; USE; done
for i in 1; do CHECK || break; done; USE
while true; do CHECK && break; exit 1; done; USE
[ ACTUAL = HASH ]; USE
[ ACTUAL = HASH ] || exit 1; USE
[ ACTUAL != HASH ] && exit 1; USE
[ ACTUAL != HASH ] && echo bad; USE
if [ ACTUAL != HASH ]; then exit 1; fi; USE
if [ ! ACTUAL = HASH ]; then exit 1; fi; USE
if [ ACTUAL = HASH ]; then exit 1; fi; USE
case ACTUAL in HASH) ;; *) exit 1 ;; esac; USE
case ACTUAL in HASH) ;; *) echo bad ;; esac; USE
sha256sum tool.sh | grep -q HASH; USE
`) {
		for _, shell := range []string{"bash", "bash -e", "bash -eo pipefail", "dash -e"} {
			agreesWithRun(t, shell+" a.sh", map[string]string{"a.sh": "FETCH\n" + script, "check.sh": "CHECK\necho good"})
		}
	}
}

func TestVerifiedMeansThatBashStops(t *testing.T) {
	t.Parallel()
	for script := range strings.Lines(`shopt -s inherit_errexit; out=$(CHECK; USE)
set -o posix; out=$(CHECK; USE)
trap 'exit 1' ERR; CHECK; USE
f() { local out=$(CHECK); USE; }; f
CHECK | cat; [ "${PIPESTATUS[0]}" -eq 0 ] || exit 1; USE
CHECK; (( $? )) && exit 1; USE
CHECK; status=$?; if (( status != 0 )); then exit 1; fi; USE
CHECK; [[ $? -eq 0 ]] || exit 1; USE
[[ ACTUAL == HASH ]] || exit 1; USE
sha256sum -c <(echo "HASH  -") <tool.sh; USE
bad=0; CHECK || bad=1; (( bad )) && exit 1; USE
if [[ ! -f tool.sh || ACTUAL != HASH ]]; then exit 1; fi; USE
cat <(CHECK); USE
`) {
		for _, shell := range []string{"bash", "bash -e"} {
			agreesWithRun(t, shell+" a.sh", map[string]string{"a.sh": "FETCH\n" + script})
		}
	}
}

func TestVerifiedMeansThatMakeStops(t *testing.T) {
	t.Parallel()
	const plain = "all:\n\tFETCH\n\tCHECK\n\tUSE\n"
	for _, makefile := range []string{
		plain, ".IGNORE:\n" + plain, plain + ".IGNORE: all", plain + ".IGNORE: other",
		"MAKEFLAGS += -i\n" + plain, "MAKEFLAGS += --ignore-errors\n" + plain, "MAKEFLAGS = -si\n" + plain,
		"MAKEFLAGS += --no-print-directory -Iinclude\n" + plain,
		".ONESHELL:\n" + plain, ".ONESHELL:\n.SHELLFLAGS = -ec\n" + plain, ".POSIX:\nall:\n\tFETCH; CHECK; USE",
		"all:\n\tFETCH\n\t-CHECK\n\tUSE", "all:\n\tFETCH\n\t@-CHECK\n\tUSE", "all:\n\t-FETCH && CHECK && USE",
		"all:\n\tFETCH\n\t-CHECK || exit 1\n\tUSE", "all:\n\tFETCH; CHECK; USE", "all:\n\tFETCH\n\tCHECK | cat\n\tUSE",
		"all: get\n\tUSE\nget:\n\tFETCH\n\tCHECK", "all: get\n\tUSE\nget:\n\tFETCH\n\tCHECK\n.IGNORE: get",
		"all:\n\t$(MAKE) get\n\tUSE\nget:\n\tFETCH\n\tCHECK", "all:\n\t-$(MAKE) get\n\tUSE\nget:\n\tFETCH\n\tCHECK",
		"all:\n\t$(MAKE) get\nget:\n\tFETCH\n\tCHECK\n\tUSE",
		"define get\nFETCH\nCHECK\nUSE\nendef\nall:\n\t$(get)", "define get\nFETCH\n-CHECK\nUSE\nendef\nall:\n\t$(get)",
		"define get\nFETCH\nCHECK\nUSE\nendef\nall:\n\t-$(get)",
	} {
		for _, command := range []string{"make", "make -i", "make -k", "MAKEFLAGS=i make", "GNUMAKEFLAGS=-i make", "make || true"} {
			if !strings.Contains(makefile, "MAKEFLAGS =") || command == "make" {
				agreesWithRun(t, command, map[string]string{"Makefile": makefile})
			}
		}
	}
}
