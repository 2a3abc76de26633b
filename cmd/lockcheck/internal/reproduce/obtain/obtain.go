// Package obtain gets the image that a project pins: from its registry, else from its archived
// deposit, else from what the engine already holds.
package obtain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/container"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// An Origin is where an image came from.
type Origin string

// The origins, in the order in which they are tried.
const (
	Registry Origin = "registry"
	Archive  Origin = "archive"
	Local    Origin = "local"
)

// An Engine is the part of a [container.Engine] that keeps images.
type Engine interface {
	Pull(ctx context.Context, name, platform string) error
	Load(ctx context.Context, tarball io.Reader) (string, error)
	Inspect(ctx context.Context, name string) (container.Image, error)
}

// A Network guards the addresses that a repository names.
type Network interface {
	Admit(ctx context.Context, host string) error
	Download(ctx context.Context, r engine.Request, w io.Writer) error
}

// A Request asks for the image of an environment that is ready to reproduce.
type Request struct {
	Environment *vaibify.Environment
	Engine      Engine
	// Architecture is the engine's own.
	Architecture   string
	AllowEmulation bool
	Network        Network
	Say            func(format string, args ...any)
}

// A Result is an image, and how it was come by. After an error it has only what was learnt.
type Result struct {
	container.Image
	From     Origin
	Emulated bool
	Attempts []Attempt
}

// An Attempt is one origin that was tried. Its error is nil for the one that served.
type Attempt struct {
	Origin Origin
	Err    error
}

// Image tries each origin in turn.
func (r Request) Image(ctx context.Context) (Result, error) {
	required := r.Environment.Platform()
	architecture, _, _ := strings.Cut(r.Environment.Architecture.Value, "/")
	result := Result{Emulated: architecture != r.Architecture}
	if result.Emulated && !r.AllowEmulation {
		return Result{}, fmt.Errorf("the project needs %s, and the container engine runs on %s; pass --allow-emulation to run it emulated",
			required, r.Architecture)
	}
	failures := []error{errors.New("the pinned image cannot be obtained")}
	for _, link := range []struct {
		origin Origin
		get    func(context.Context) (container.Image, error)
	}{{Registry, r.pull}, {Archive, r.deposit}, {Local, r.local}} {
		got, err := link.get(ctx)
		result.Attempts = append(result.Attempts, Attempt{link.origin, err})
		switch {
		case ctx.Err() != nil:
			return result, ctx.Err()
		case err != nil:
			failures = append(failures, fmt.Errorf("%s: %w", link.origin, err))
			r.Say("%v", failures[len(failures)-1])
			continue
		}
		if result.Image, result.From = got, link.origin; !got.Fits(required) {
			return result, fmt.Errorf("the project needs %s, and the %s image is for %s", required, link.origin, got.Platform)
		}
		return result, nil
	}
	return result, errors.Join(failures...)
}

func (r Request) pull(ctx context.Context) (container.Image, error) {
	pin := r.Environment.Image.Value
	if !strings.Contains(pin, "@") {
		return container.Image{}, errors.New("the pin is an image id, which names no registry")
	}
	// Spelled out, a name means the same to both engines, and Podman does not search for it.
	ref := image.Reference(model.InDeployment, r.Environment.Image, pin)
	if ref.Source == "" || !ref.Pinned() {
		return container.Image{}, fmt.Errorf("%s is not an image name with a digest", pin)
	}
	name := ref.Source + "@" + ref.Digest
	host, _, _ := strings.Cut(name, "/")
	if err := r.Network.Admit(ctx, host); err != nil {
		return container.Image{}, err
	}
	r.Say("pulling %s", name)
	if err := r.Engine.Pull(ctx, name, r.Environment.Platform()); err != nil {
		return container.Image{}, err
	}
	return r.Engine.Inspect(ctx, name)
}

func (r Request) local(ctx context.Context) (container.Image, error) {
	local, err := r.Engine.Inspect(ctx, r.Environment.Image.Value)
	if err == nil {
		r.Say("warning: using the copy of the image that is already on this machine; somebody else may have no way to get it")
	}
	return local, err
}
