package remote

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lockcheck/lockcheck/engine"
)

// A gitCall runs git outside any repository, so that no repository's configuration is read.
type gitCall struct {
	client    *Client
	anonymous bool
}

func (g gitCall) run(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := g.client.transport.bound(ctx)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = g.client.options.Dir, g.environment(), time.Second
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &download{to: &stdout}, &download{to: &stderr} // for its limit
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil && stderr.Len() > 0:
		return "", readFailure(stderr.String())
	}
	return stdout.String(), err
}

func (g gitCall) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return name == "GIT_WORK_TREE" || name == "GIT_COMMON_DIR" || strings.Contains(name, "_OBJECT_DIRECTOR") ||
			g.anonymous && (strings.HasPrefix(name, "GIT_CONFIG") || name == "NETRC")
	})
	env = append(env, "GIT_DIR="+os.DevNull, "GIT_ALLOW_PROTOCOL=https:http:ssh:git:file", "LC_ALL=C")
	// Nobody is asked for a password: not by git, Git Credential Manager or ssh, whose prompts all go to a program that fails.
	env = append(env, "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never", "SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force")
	// Only its trace tells how long a server asked git to wait.
	env = append(env, "GIT_TRACE_CURL=2", "GIT_TRACE_CURL_NO_DATA=1", "GIT_TRACE_BARE=1", "GIT_TRACE_REDACT=1")
	if g.anonymous { // with no home there is no .netrc
		env = append(env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "HOME="+os.DevNull)
	}
	return env
}

// A gitFailure is what git said when it failed, and the last HTTP answer that it got, if any.
type gitFailure struct {
	said   string
	status int
	header http.Header
}

func readFailure(stderr string) *gitFailure {
	f := &gitFailure{header: http.Header{}}
	var said strings.Builder
	for line := range strings.Lines(stderr) {
		received, isHeader := strings.CutPrefix(line, "<= Recv header: ")
		switch fields := strings.Fields(received); {
		case strings.HasPrefix(line, "=> Send header"):
			f.status = 0 // an answer to an earlier request is not why git failed
		case isHeader && len(fields) > 1 && strings.HasPrefix(received, "HTTP/"):
			f.status, _ = strconv.Atoi(fields[1])
			clear(f.header)
		case isHeader:
			name, value, _ := strings.Cut(received, ":")
			f.header.Set(name, strings.TrimSpace(value))
		case !strings.HasPrefix(line, "<= ") && !strings.HasPrefix(line, "=> ") && !strings.HasPrefix(line, "== "):
			said.WriteString(line)
		}
	}
	f.said = said.String()
	return f
}

// Error picks git's own first line, rather than what the server had it print.
func (f *gitFailure) Error() string {
	_, fatal, _ := strings.Cut("\n"+f.said, "\nfatal: ")
	line, _, _ := strings.Cut(cmp.Or(fatal, f.said), "\n")
	line = engine.Redact(line) // before it is cut, as half a URL would not be recognised
	return "git: " + line[:min(len(line), 300)]
}

func (f *gitFailure) says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(f.said, phrase) })
}
