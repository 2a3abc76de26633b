package obtain

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/container"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/remote"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/internal/results/zenodo/zenodotest"
)

// A fakeEngine notes what it is asked. It always holds a local copy.
type fakeEngine struct {
	pullable bool
	platform string
	calls    []string
}

func (e *fakeEngine) Pull(context.Context, string, string) error {
	if e.calls = append(e.calls, "pull"); !e.pullable {
		return errors.New("manifest unknown")
	}
	return nil
}

func (e *fakeEngine) Load(_ context.Context, tarball io.Reader) (string, error) {
	content, err := io.ReadAll(tarball)
	e.calls = append(e.calls, "load "+string(content))
	return "loaded", err
}

func (e *fakeEngine) Inspect(_ context.Context, name string) (container.Image, error) {
	return container.Image{ID: name, Platform: e.platform}, nil
}

func TestImage(t *testing.T) {
	for _, c := range []struct {
		name, deposited, host, platform string
		pullable, emulate               bool
		want, calls                     string
	}{
		{"the registry comes first", "tarball", "arm64", "linux/arm64/v8", true, false, "registry false <nil>", "pull"},
		{"then the deposit", "tarball", "arm64", "linux/arm64", false, false, "archive false <nil>", "pull, load tarball"},
		{"other bytes are not loaded", "TARBALL", "arm64", "linux/arm64", false, false, "local false <nil>", "pull"},
		{"nor are fewer", "tar", "arm64", "linux/arm64", false, false, "local false <nil>", "pull"},
		{"nor are more", "tarballs", "arm64", "linux/arm64", false, false, "local false <nil>", "pull"},
		{"emulation is refused first", "tarball", "amd64", "linux/arm64", true, false, "pass --allow-emulation", ""},
		{"emulation is recorded", "tarball", "amd64", "linux/arm64", true, true, "registry true <nil>", "pull"},
		{"the host's platform is not the project's", "tarball", "amd64", "linux/amd64", true, true, "image is for linux/amd64", "pull"},
		{"nor is a shorter name", "tarball", "arm64", "linux/arm", true, false, "image is for linux/arm", "pull"},
	} {
		t.Run(c.name, func(t *testing.T) {
			cache := t.TempDir()
			server := zenodotest.New(t, zenodotest.Record{ID: 7, Files: map[string]string{"image.tar": c.deposited}})
			for _, variable := range append(server.Env(), "XDG_CACHE_HOME="+cache, "HOME="+cache, "LocalAppData="+cache) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
			}
			engine := &fakeEngine{pullable: c.pullable, platform: c.platform}
			result, err := Request{
				Engine: engine, Architecture: c.host, AllowEmulation: c.emulate, Say: t.Logf,
				Network: remote.New(remote.Options{AllowPrivateHosts: true}),
				Environment: &vaibify.Environment{
					Image: model.Text{Value: "registry.example/beetles@sha256:" + strings.Repeat("a", 64)}, Architecture: model.Text{Value: "arm64"},
					Archive: &vaibify.ImageArchive{
						Deposit: vaibify.Deposit{DOI: "10.5281/zenodo.7"}, TarballName: model.Text{Value: "image.tar"}, TarballBytes: 7,
						TarballSHA256: model.Text{Value: fmt.Sprintf("sha256:%x", sha256.Sum256([]byte("tarball")))},
					},
				},
			}.Image(t.Context())
			got, calls := fmt.Sprintln(result.From, result.Emulated, err), strings.Join(engine.calls, ", ")
			if !strings.Contains(got, c.want) || calls != c.calls {
				t.Errorf("got %s after %q, want %s after %q", got, calls, c.want, c.calls)
			}
		})
	}
}
