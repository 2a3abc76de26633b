// Package container drives Docker or Podman through its command line, with what the two have in common.
package container

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path"
	"strings"
	"time"
)

// Programs returns the engines, in the order in which they are tried.
func Programs() []string { return []string{"docker", "podman"} }

// An Engine is one that answers. Its figures are its own: on macOS and Windows it is a virtual machine.
type Engine struct {
	Program string
	// Architecture is spelled as an image's is.
	Architecture string
	Memory       int64
}

// Find returns the first of the programs that is installed and answers.
func Find(ctx context.Context, programs []string) (*Engine, error) {
	var silent []error
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			continue
		}
		e := &Engine{Program: program}
		err := e.describe(ctx)
		if err == nil {
			return e, nil
		}
		silent = append(silent, fmt.Errorf("%s is installed and cannot be used; start it, or choose another engine with --engine: %w", program, err))
	}
	return nil, cmp.Or(errors.Join(silent...), fmt.Errorf(
		"there is no %s on the PATH; install Podman (https://podman.io) or Docker (https://docs.docker.com/get-docker/)",
		strings.Join(programs, " or ")))
}

func (e *Engine) describe(ctx context.Context) error {
	answer, err := e.output(ctx, nil, "info", "--format", "{{json .}}")
	if err != nil {
		return err
	}
	var info struct {
		Architecture string // Docker's
		MemTotal     int64
		ServerErrors []string
		Host         struct { // Podman's
			Arch     string
			MemTotal int64
		}
	}
	err = json.Unmarshal([]byte(answer), &info)
	e.Architecture, e.Memory = cmp.Or(info.Architecture, info.Host.Arch), cmp.Or(info.MemTotal, info.Host.MemTotal)
	if err != nil || e.Architecture == "" || e.Memory <= 0 {
		return errors.New(cmp.Or(strings.Join(info.ServerErrors, "; "), "it does not tell its architecture and memory"))
	}
	kernelNames := map[string]string{"x86_64": "amd64", "aarch64": "arm64", "armv7l": "arm", "armv6l": "arm", "i686": "386", "i386": "386"}
	e.Architecture = cmp.Or(kernelNames[e.Architecture], e.Architecture)
	return nil
}

// An Image is one that the engine holds.
type Image struct {
	// ID starts with "sha256:".
	ID       string
	Platform string
}

// Fits reports whether the image is for a platform. A variant counts only where both name one, since images often leave it out.
func (i Image) Fits(platform string) bool {
	return strings.Contains(i.Platform, "/") && (strings.HasPrefix(i.Platform+"/", platform+"/") || strings.HasPrefix(platform, i.Platform+"/"))
}

// Pull fetches an image by its full name.
func (e *Engine) Pull(ctx context.Context, name, platform string) error {
	_, err := e.output(ctx, nil, "pull", "--quiet", "--platform", platform, "--", name)
	return err
}

// Load reads a saved image, which may be compressed, and returns the name or id that the engine reports.
func (e *Engine) Load(ctx context.Context, tarball io.Reader) (string, error) {
	answer, err := e.output(ctx, tarball, "load", "--quiet")
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(answer) {
		// "Loaded image: NAME", "Loaded image ID: ID" or "Loaded image(s): NAME,NAME"
		if what, names, found := strings.Cut(strings.TrimSpace(line), ": "); found && strings.HasPrefix(what, "Loaded image") {
			name, _, _ := strings.Cut(names, ",")
			return name, nil
		}
	}
	return "", fmt.Errorf("%s reports no image in it", e.Program)
}

// Save writes an image as a tar stream. Saved by its id, it carries no tag.
func (e *Engine) Save(ctx context.Context, id string, tarball io.Writer) error {
	return e.stream(ctx, nil, tarball, "save", "--", id)
}

// Inspect describes an image that the engine holds. It fetches nothing.
func (e *Engine) Inspect(ctx context.Context, name string) (Image, error) {
	answer, err := e.output(ctx, nil, "image", "inspect", "--", name)
	if err != nil {
		return Image{}, err
	}
	var images []struct{ ID, OS, Architecture, Variant string }
	if json.Unmarshal([]byte(answer), &images) != nil || len(images) != 1 || images[0].ID == "" {
		return Image{}, fmt.Errorf("%s does not describe the image", e.Program)
	}
	i := images[0]
	return Image{ID: "sha256:" + strings.TrimPrefix(i.ID, "sha256:"), Platform: path.Join(i.OS, i.Architecture, i.Variant)}, nil
}

func (e *Engine) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, e.Program, args...)
	cmd.WaitDelay = 2 * time.Second
	return cmd
}

func (e *Engine) output(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	var stdout strings.Builder
	err := e.stream(ctx, stdin, &stdout, args...)
	return stdout.String(), err
}

func (e *Engine) stream(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	var stderr Tail
	cmd := e.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &stderr
	return e.explain(cmd.Run(), args[0], &stderr)
}

// explain puts the engine's last word in the place of a bare exit status.
func (e *Engine) explain(err error, action string, stderr *Tail) error {
	if err == nil {
		return nil
	}
	for _, line := range stderr.Lines() {
		if line = strings.TrimSpace(line); line != "" {
			err = errors.New(strings.TrimPrefix(line, "Error: "))
		}
	}
	return fmt.Errorf("%s %s: %w", e.Program, action, err)
}
