package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/pytool"
	"github.com/lockcheck/lockcheck/internal/format/pip"
)

// A StageError is the stage at which pip failed.
type StageError struct {
	Stage *Stage
	// Output is what pip said, without secrets.
	Output string
}

func (e *StageError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s\nthe stage %q failed to install %s", e.Output, e.Stage.Lock.Name, e.Stage.Path))
}

// Run installs each stage in turn, and stops at the first that fails. pip gets a copy of each lock,
// so that it reads the very bytes that were verified.
func (p *Plan) Run(ctx context.Context, log func(line string)) error {
	python := pytool.Tool{Path: p.Target.Path, Env: pytool.PipEnv(), Secrets: &pytool.Secrets{}}
	commands := make([][]string, len(p.Stages))
	dir, err := os.MkdirTemp("", "lockcheck-install-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	lock := filepath.Join(dir, "lock.txt")
	for i, stage := range p.Stages {
		// A variable that is not set must not come to light halfway through.
		if commands[i], err = stage.command(lock, python.Secrets); err != nil {
			return err
		}
	}
	install := func(requirements string, args []string) error {
		if err := os.WriteFile(lock, []byte(requirements), 0o600); err != nil {
			return err
		}
		_, err := python.Run(ctx, args...)
		return err
	}
	for i, stage := range p.Stages {
		log(fmt.Sprintf("installing %s (stage %d of %d)", stage.Path, i+1, len(p.Stages)))
		python.Log = func(line string) { log("  " + strings.ReplaceAll(line, lock, stage.Path)) }
		if len(stage.Present) > 0 {
			err = install(requirementsOf(stage.Present), append(commands[i], "--force-reinstall", "--no-deps"))
		}
		if err == nil {
			err = install(stage.File.File.Text(), commands[i])
		}
		if failure, ok := errors.AsType[*pytool.Failure](err); ok {
			return &StageError{Stage: stage, Output: strings.ReplaceAll(strings.TrimSpace(failure.Output), lock, stage.Path)}
		} else if err != nil {
			return fmt.Errorf("the stage %q: %w", stage.Lock.Name, err)
		}
	}
	return nil
}

// command returns the stage's arguments with their credentials filled in.
func (s *Stage) command(requirements string, secrets *pytool.Secrets) ([]string, error) {
	var errs []error
	for _, entry := range s.File.Entries {
		_, err := secrets.Expand(entry.URL.Value) // pip fills these in itself, and may print them
		errs = append(errs, err)
	}
	args := s.Args(requirements)
	for i, arg := range args {
		if strings.Contains(arg, "://") {
			var err error
			args[i], err = secrets.Expand(arg)
			errs = append(errs, err)
		}
	}
	return args, errors.Join(errs...)
}

func requirementsOf(entries []*pip.Entry) string {
	var text strings.Builder
	for _, entry := range entries {
		text.WriteString(entry.Span.Text())
		for _, hash := range entry.Hashes {
			text.WriteString(" --hash=" + hash.String())
		}
		text.WriteString("\n")
	}
	return text.String()
}
