package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily/pytool"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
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
// so that it reads what was verified.
func (p *Plan) Run(ctx context.Context, log func(line string)) error {
	dir, err := os.MkdirTemp("", "lockcheck-install-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	lock := filepath.Join(dir, "lock.txt")
	python := pytool.Tool{Path: p.target.Path, Env: pytool.PipEnv(), Secrets: &pytool.Secrets{}}

	// A variable that is not set must not come to light halfway through.
	calls := make([][]call, len(p.Stages))
	for i, stage := range p.Stages {
		if calls[i], err = stage.calls(lock, python.Secrets); err != nil {
			return err
		}
	}
	for i, stage := range p.Stages {
		log(fmt.Sprintf("installing %s (stage %d of %d)", stage.Path, i+1, len(p.Stages)))
		python.Log = func(line string) { log("  " + strings.ReplaceAll(line, lock, stage.Path)) }
		for _, c := range calls[i] {
			if err := os.WriteFile(lock, []byte(c.requirements), 0o600); err != nil {
				return err
			}
			_, err := python.Run(ctx, c.args...)
			if failure, ok := errors.AsType[*pytool.Failure](err); ok {
				return &StageError{Stage: stage, Output: strings.ReplaceAll(strings.TrimSpace(failure.Output), lock, stage.Path)}
			} else if err != nil {
				return fmt.Errorf("the stage %q: %w", stage.Lock.Name, err)
			}
		}
	}
	return nil
}

// A call is one run of pip, with credentials filled in.
type call struct {
	args         []string
	requirements string
}

// calls returns the runs of pip for a stage, which read their requirements from a file.
func (s *Stage) calls(file string, secrets *pytool.Secrets) ([]call, error) {
	urls := slices.Clone(s.Pages)
	if s.Index != nil {
		urls = append(urls, s.Index.URL)
	}
	for _, entry := range s.File.Entries {
		urls = append(urls, entry.URL.Value)
	}
	var pairs []string
	for _, url := range urls {
		expanded, err := secrets.Expand(url)
		if err != nil {
			return nil, err
		}
		if expanded != url {
			pairs = append(pairs, url, expanded)
		}
	}
	fill, args := strings.NewReplacer(pairs...).Replace, s.args(file)
	for i := range args {
		args[i] = fill(args[i])
	}
	whole := call{args, fill(s.File.File.Text())}
	if len(s.Present) == 0 {
		return []call{whole}, nil
	}
	return []call{{append(slices.Clip(args), "--force-reinstall", "--no-deps"), fill(requirementsOf(s.Present))}, whole}, nil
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
