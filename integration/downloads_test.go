//go:build integration

package integration_test

import (
	"io"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

func TestRepairedDownloadsRunTheSameAndStopOnAChange(t *testing.T) {
	t.Parallel()
	const strict, lax = "#!/bin/bash\nset -e\n", "#!/bin/sh\n"
	for _, in := range []struct{ program, text string }{
		{"bash", strict + "curl -fsS URL | sh -s -- a 'b c'\necho after\n"},
		{"bash", strict + "true && curl -fsS URL | X=1 sh\necho after\n"},
		{"bash", strict + "false || wget -qO- URL | sed s/ran/has-run/ | sh\necho after\n"},
		{"bash", strict + "curl -fsSo elm URL && chmod +x elm\n./elm\necho after\n"},
		{"bash", strict + "get() {\n  wget -qO elm URL\n  sh elm\n}\nget || true\necho after\n"},
		{"bash", strict + "bash <(curl -fsS URL) a\nsh -c \"$(wget -qO- URL)\" -- b\necho after\n"},
		{"bash", strict + "curl -fsS -o elm URL -o oak URL.2\nsh oak && sh elm\necho after\n"},
		{"sh", lax + "curl -fsS URL | sh || true\necho after\n"},
		{"sh", lax + "if curl -fsS URL >'an elm'; then echo got; fi\nsh 'an elm'\necho after\n"},
		{"make", "A = a\nall:\n\t@curl -fsS URL \\\n\t  | sh -s $(A)\n\t@echo after\n"},
		{"make", "all: elm\n\t@sh elm; echo after\nelm:\n\t@wget -qO $@ URL\n"},
	} {
		var payload atomic.Value
		payload.Store("#!/bin/sh\necho ran \"$@\" $X\n")
		// An address on this machine is no input, so the server is reached as a proxy.
		server := serveOnLoopback(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, payload.Load().(string)) })
		s, temp, name, option := newOnlineSandbox(t, ""), t.TempDir(), "a.sh", "--"
		if in.program == "make" {
			name, option = "Makefile", "-f"
		}
		s.env = append(s.env, "http_proxy=http://"+server, "HTTP_PROXY=http://"+server, "TMPDIR="+temp, "MAKEFLAGS=", "MAKELEVEL=")
		s.write(name, strings.ReplaceAll(in.text, "URL", "http://files.example/elm-1.2.sh"))
		s.commit()
		// run returns what is printed, but for what the check says, and the files that are left.
		run := func() (string, error) {
			s.run(0, "git", "clean", "--quiet", "--force")
			printed, err := s.command(in.program, option, name).Output()
			var kept strings.Builder
			for line := range strings.Lines(string(printed)) {
				if !strings.HasSuffix(line, ": OK\n") {
					kept.WriteString(line)
				}
			}
			return kept.String() + s.run(0, "git", "ls-files", "--others").stdout, err
		}
		want := orFatal(run())(t)
		wantText(t, want, "after")

		s.run(0, lockcheck, "pin")
		s.run(0, lockcheck, "run", "--only", "verified-download")
		if got, err := run(); err != nil || got != want || len(orFatal(os.ReadDir(temp))(t)) > 0 {
			t.Errorf("%s\ngives %q (%v), want %q and no temporary file", s.read(name), got, err, want)
		}
		payload.Store("#!/bin/sh\necho changed\n")
		got, err := run()
		if err == nil || strings.Contains(got, "changed") || strings.Contains(got, "after") {
			t.Errorf("%s\ngives %q (%v) for a changed file", s.read(name), got, err)
		}
		if again, _ := s.command(in.program, option, name).Output(); strings.Contains(string(again), "changed") {
			t.Errorf("%s\nruns the changed file at the second try", s.read(name))
		}
	}
}
