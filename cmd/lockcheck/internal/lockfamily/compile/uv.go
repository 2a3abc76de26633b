package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/lockfamily/pytool"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

// A compiler is one uv with a private directory, which also holds a cache that starts empty.
type compiler struct {
	tool            pytool.Tool
	version, python string
	options         Options
}

func start(ctx context.Context, options Options) (*compiler, error) {
	uv, uvErr := pytool.Find(cmp.Or(options.UV, "uv"), "--uv")
	python, pythonErr := pytool.FindPython(options.Python)
	if err := errors.Join(uvErr, pythonErr); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "lockcheck-compile-")
	if err != nil {
		return nil, err
	}
	c := &compiler{tool: pytool.Tool{Path: uv, Dir: dir, Env: pytool.BareEnv(), Secrets: &pytool.Secrets{}}, python: python, options: options}
	printed, err := c.tool.Run(ctx, "--version")
	words := strings.Fields(printed)
	if err == nil && (len(words) < 2 || words[0] != "uv") {
		err = fmt.Errorf("%s is not uv: it gives its version as %q", uv, strings.TrimSpace(printed))
	}
	if err != nil {
		c.close()
		return nil, err
	}
	c.version = words[1]
	return c, nil
}

func (c *compiler) close() { _ = os.RemoveAll(c.tool.Dir) } // at worst, a temporary directory stays

// pins resolves a request.
func (c *compiler) pins(ctx context.Context, r *request, a attempt) ([]*pip.Entry, error) {
	const name = "pins.txt"
	data, err := c.run(ctx, r, a, name, r.seeds, r.constraints, "--generate-hashes")
	if err != nil {
		return nil, err
	}
	file, err := pip.Parser.Peek(engine.NewFile(name, data))
	if err != nil {
		return nil, fmt.Errorf("uv wrote what pip cannot read: %s", c.tool.Secrets.Hide(err.Error()))
	}
	return file.Entries, nil
}

type release struct{ name, version string }

// listedHashes asks again for a result in the pylock format. Only there does uv pass on the hashes
// that a flat page has in its links.
func (c *compiler) listedHashes(ctx context.Context, r *request, a attempt, entries []*pip.Entry) (map[release][]string, error) {
	constraints := slices.Clone(r.constraints)
	for _, entry := range entries {
		if entry.URL.Value == "" {
			constraints = append(constraints, withMarker(entry.Name.Value+"=="+entry.Version(), entry.Marker))
		}
	}
	data, err := c.run(ctx, r, a, "pylock.toml", nil, constraints, "--format", "pylock.toml")
	if err != nil {
		return nil, err
	}
	type file struct{ Hashes struct{ SHA256 string } }
	var pylock struct {
		Packages []struct {
			Name, Version string
			Wheels        []file
			Sdist         file
		}
	}
	if err := toml.Unmarshal(data, &pylock); err != nil {
		return nil, fmt.Errorf("reading what uv wrote: %w", err)
	}
	hashes := map[release][]string{}
	for _, pkg := range pylock.Packages {
		for _, f := range append(pkg.Wheels, pkg.Sdist) {
			if id := (release{pkg.Name, pkg.Version}); f.Hashes.SHA256 != "" {
				hashes[id] = append(hashes[id], "sha256:"+f.Hashes.SHA256)
			}
		}
	}
	return hashes, nil
}

// run has uv write a file, which starts out with the seeds, and returns it.
func (c *compiler) run(ctx context.Context, r *request, a attempt, output string, seeds, constraints []string, args ...string) ([]byte, error) {
	project, err := toml.Marshal(r.project(a))
	if err != nil {
		return nil, err
	}
	tool := c.tool
	write := func(name, text string) error { return os.WriteFile(filepath.Join(tool.Dir, name), []byte(text), 0o600) }
	err = errors.Join(
		write("pyproject.toml", string(project)),
		write("constraints.txt", strings.Join(constraints, "\n")),
		os.RemoveAll(filepath.Join(tool.Dir, output)),
	)
	if err == nil && len(seeds) > 0 {
		err = write(output, strings.Join(seeds, "\n"))
	}
	if err != nil {
		return nil, err
	}
	if platform := r.output.Platform; platform != nil && platform.MacOS != "" {
		tool.Env = append(slices.Clip(tool.Env), "MACOSX_DEPLOYMENT_TARGET="+platform.MacOS)
	}
	fixed := []string{
		"pip", "compile", "pyproject.toml", "--output-file", output, "--constraints", "constraints.txt",
		"--build-constraints", "constraints.txt", "--no-header", "--quiet", "--color", "never",
		"--no-config", "--cache-dir", "cache", "--no-python-downloads", "--python", c.python,
	}
	if _, err := tool.Run(ctx, slices.Concat(fixed, args, r.targetArgs(), r.sourceArgs(a))...); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(tool.Dir, output))
}

func (r *request) targetArgs() []string {
	args := []string{"--python-version", r.policy.Python}
	if r.output.Platform == nil {
		// By default uv adds a newer version for each later Python, and an audit surface admits only one.
		return append(args, "--universal", "--fork-strategy", "fewest")
	}
	return append(args, "--python-platform", r.output.Platform.Target)
}

func (r *request) sourceArgs(a attempt) []string {
	args := []string{"--only-binary", ":all:"}
	for _, name := range r.policy.BuildFromSource {
		// Until a bound package is listed it may come from another index, whose code must not run.
		if r.bound[name] == nil || r.direct[name] || slices.Contains(a.names, name) {
			args = append(args, "--no-binary", name)
		}
	}
	source := r.policy.Source(r.output)
	if source != nil {
		args = append(args, "--default-index", r.urls[source])
	}
	if a.scouting {
		var pages []string
		for _, name := range r.indirect() {
			index := lockpolicy.Index{URL: r.urls[r.bound[name]], Flat: r.bound[name].Flat}
			pages = append(pages, index.Page(name))
		}
		for _, page := range slices.Compact(slices.Sorted(slices.Values(pages))) {
			args = append(args, "--find-links", page)
		}
	}
	cutoff := r.policy.ExcludeNewer
	if cutoff != "" && source.Dated() {
		args = append(args, "--exclude-newer", cutoff)
	}
	for _, name := range slices.Sorted(maps.Keys(r.bound)) {
		switch dated := r.bound[name].Dated(); {
		case cutoff == "" || dated == source.Dated():
		case dated:
			args = append(args, "--exclude-newer-package", name+"="+cutoff)
		default:
			args = append(args, "--exclude-newer-package", name+"=false")
		}
	}
	return args
}
