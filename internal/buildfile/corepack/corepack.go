// Package corepack finds the hash by which Corepack checks the package manager that a package.json names.
package corepack

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/workflow"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

const (
	// publicRegistry serves the same packages as npm's own.
	publicRegistry = "https://registry.yarnpkg.com"
	// berryScript is all of Yarn 2 and later. Corepack hashes that file, also where it comes in a package.
	berryScript = "https://repo.yarnpkg.com/%s/packages/yarnpkg-cli/bin/yarn.js"
	sizeLimit   = 64 << 20
)

// Lookup returns what adds a hash to the packageManager of a manifest, or nil if it has one or can take none.
func Lookup(s *engine.Snapshot, m *model.Manifest) *engine.Lookup {
	tool := m.Tool
	if tool == nil || tool.Artifacts != nil || !slices.Contains([]string{"npm", "pnpm", "yarn"}, tool.Name.Value) ||
		!js.IsExact(tool.Version.Value) || !lookup.Literal(tool.Version) || tool.Name.Span.End+len("@") != tool.Version.Span.Start {
		return nil
	}
	name, version := tool.Name.Value, tool.Version.Value
	return &engine.Lookup{Question: name + "@" + version, Do: func(ctx context.Context, remote engine.Remote) (*engine.Fix, error) {
		if name == "pnpm" && repeatedToAction(s, version) {
			return nil, engine.Unpinnable("a workflow gives pnpm/action-setup the same version, and the two must be spelt alike; remove it there")
		}
		sum, err := hash(ctx, remote, registry(s, m.File.Dir()), name, version)
		if err != nil {
			return nil, err
		}
		return lookup.After(tool.Version.Span, "+sha512.").Fill(hex.EncodeToString(sum), ""), nil
	}}
}

func repeatedToAction(s *engine.Snapshot, version string) bool {
	for _, f := range workflow.Files.Get(s) {
		if text := f.File.Text(); strings.Contains(text, "pnpm/action-setup") && strings.Contains(text, version) {
			return true
		}
	}
	return false
}

// registry returns the one that the environment or the repository names, or "".
func registry(s *engine.Snapshot, dir string) string {
	named := cmp.Or(os.Getenv("COREPACK_NPM_REGISTRY"), os.Getenv("npm_config_registry"), os.Getenv("NPM_CONFIG_REGISTRY"), js.Npmrc(s, dir).Get("registry"))
	return strings.TrimRight(named, "/")
}

func hash(ctx context.Context, remote engine.Remote, registry, name, version string) ([]byte, error) {
	download := func(address string) ([]byte, error) {
		var file bytes.Buffer
		err := remote.Download(ctx, engine.Request{URL: address, Limit: sizeLimit}, &file)
		return file.Bytes(), err
	}
	berry := name == "yarn" && !strings.HasPrefix(version, "0.") && !strings.HasPrefix(version, "1.")
	if berry && registry == "" {
		return sum(download(fmt.Sprintf(berryScript, version)))
	} else if berry {
		name = "@yarnpkg/cli-dist"
	}
	document, err := remote.Get(ctx, engine.Request{URL: cmp.Or(registry, publicRegistry) + "/" + name + "/" + version})
	if err != nil {
		return nil, err
	}
	var release struct {
		Dist struct{ Tarball, Integrity string }
	}
	if err := json.Unmarshal(document, &release); err != nil {
		return nil, fmt.Errorf("the registry's answer cannot be read: %w", err)
	}
	if digits, ok := strings.CutPrefix(release.Dist.Integrity, "sha512-"); ok && !berry {
		if given, err := base64.StdEncoding.DecodeString(digits); err == nil && len(given) == sha512.Size {
			return given, nil
		}
	}
	tarball, err := download(release.Dist.Tarball)
	if err != nil || !berry {
		return sum(tarball, err)
	}
	return sum(extract(tarball, "package/bin/yarn.js"))
}

func sum(file []byte, err error) ([]byte, error) {
	digest := sha512.Sum512(file)
	return digest[:], err
}

func extract(tarball []byte, name string) ([]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(tarball))
	if err != nil {
		return nil, fmt.Errorf("the package cannot be read: %w", err)
	}
	archive := tar.NewReader(io.LimitReader(unzipped, sizeLimit))
	for {
		header, err := archive.Next()
		if err != nil {
			return nil, fmt.Errorf("the package has no %s: %w", name, err)
		}
		if header.Name == name {
			return io.ReadAll(archive)
		}
	}
}
