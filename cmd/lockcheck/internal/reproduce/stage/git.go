package stage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// hardening keeps git from asking for credentials, running hooks, or going anywhere but to the source.
var hardening = []string{
	"credential.helper=", "protocol.file.allow=never", "protocol.allow=user", "protocol.ext.allow=never",
	"core.symlinks=false", "submodule.recurse=false", "core.fsmonitor=false", "core.hooksPath=" + os.DevNull,
}

// redirections would point git at another repository, or undo the hardening.
var redirections = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES",
	"GIT_NAMESPACE", "GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT", "GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_", "GIT_ALLOW_PROTOCOL",
}

// A gitRunner runs git in a directory of our own.
type gitRunner struct {
	dir string
	// settings go after the hardening.
	settings []string
}

func (g gitRunner) with(settings ...string) gitRunner { return gitRunner{g.dir, settings} }

func (g gitRunner) output(ctx context.Context, args ...string) (string, error) {
	var stdout strings.Builder
	err := g.run(ctx, &stdout, args...)
	return stdout.String(), err
}

func (g gitRunner) run(ctx context.Context, stdout io.Writer, args ...string) error {
	options := []string{"--no-optional-locks", "--no-replace-objects"}
	for _, setting := range slices.Concat(hardening, g.settings) {
		options = append(options, "-c", setting)
	}
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = g.dir, g.environment(), stdout, &stderr, time.Second
	switch err := cmd.Run(); {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not installed")
	default:
		return fmt.Errorf("git: %s", cmp.Or(strings.Join(strings.Fields(stderr.String()), " "), err.Error()))
	}
}

func (g gitRunner) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc(redirections, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	return append(env,
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(g.dir), "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C",
		// ssh asks for passphrases and host keys on the terminal, whatever git is told.
		"GIT_SSH_COMMAND="+cmp.Or(os.Getenv("GIT_SSH_COMMAND"), "ssh")+" -o BatchMode=yes",
	)
}
