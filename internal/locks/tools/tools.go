// Package tools lists the package managers, and answers what is asked of them all.
package tools

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/apple/cocoapods"
	"github.com/lockcheck/lockcheck/internal/locks/apple/swiftpm"
	"github.com/lockcheck/lockcheck/internal/locks/cargo"
	"github.com/lockcheck/lockcheck/internal/locks/composer"
	"github.com/lockcheck/lockcheck/internal/locks/conda/condalock"
	"github.com/lockcheck/lockcheck/internal/locks/conda/pixi"
	"github.com/lockcheck/lockcheck/internal/locks/gomod"
	"github.com/lockcheck/lockcheck/internal/locks/infra/bazel"
	"github.com/lockcheck/lockcheck/internal/locks/infra/flake"
	"github.com/lockcheck/lockcheck/internal/locks/infra/helm"
	"github.com/lockcheck/lockcheck/internal/locks/infra/mise"
	"github.com/lockcheck/lockcheck/internal/locks/infra/terraform"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
	"github.com/lockcheck/lockcheck/internal/locks/js/bun"
	"github.com/lockcheck/lockcheck/internal/locks/js/deno"
	"github.com/lockcheck/lockcheck/internal/locks/js/npm"
	"github.com/lockcheck/lockcheck/internal/locks/js/pnpm"
	"github.com/lockcheck/lockcheck/internal/locks/js/yarn"
	"github.com/lockcheck/lockcheck/internal/locks/jvm/gradle"
	"github.com/lockcheck/lockcheck/internal/locks/jvm/maven"
	"github.com/lockcheck/lockcheck/internal/locks/mix"
	"github.com/lockcheck/lockcheck/internal/locks/nuget"
	"github.com/lockcheck/lockcheck/internal/locks/pub"
	"github.com/lockcheck/lockcheck/internal/locks/python/pdm"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
	"github.com/lockcheck/lockcheck/internal/locks/python/pipenv"
	"github.com/lockcheck/lockcheck/internal/locks/python/poetry"
	"github.com/lockcheck/lockcheck/internal/locks/python/pylock"
	"github.com/lockcheck/lockcheck/internal/locks/python/uv"
	"github.com/lockcheck/lockcheck/internal/locks/ruby/bundler"
	"github.com/lockcheck/lockcheck/internal/version"
)

// All has every package manager. Of those that share the name of a manifest, the first to accept it reads it.
var All = []*locks.Tool{
	&cargo.Tool,
	&gomod.Tool,
	&bazel.Tool,
	&bundler.Tool,
	&composer.Tool,
	&pub.Tool,
	&mix.Tool,
	&deno.Tool,
	&mise.Tool,
	&swiftpm.Tool,
	&cocoapods.Tool,
	&helm.Tool,
	&ion.Tool,
	&flake.Tool,
	&terraform.Tool,
	&nuget.Tool,
	&gradle.Tool,
	&maven.Tool,
	&npm.Tool,
	&pnpm.Tool,
	&yarn.Tool,
	&bun.Tool,
	&pip.Tool,
	&poetry.Tool,
	&pixi.Tool,
	&pdm.Tool,
	&uv.Tool, // after the others of pyproject.toml, as it needs no table there
	&pipenv.Tool,
	&pylock.Tool,
	&condalock.Tool,
}

// Ecosystem returns the ecosystem of a name. What no tool has, such as images, is ordered as SemVer.
func Ecosystem(name model.Ecosystem) *locks.Ecosystem {
	for _, tool := range All {
		if tool.Ecosystem.Name == name {
			return tool.Ecosystem
		}
	}
	return &locks.Ecosystem{Name: name, Versions: version.SemVer}
}

// Of returns the tools of an ecosystem.
func Of(name model.Ecosystem) []*locks.Tool {
	return slices.DeleteFunc(slices.Clone(All), func(tool *locks.Tool) bool { return tool.Ecosystem.Name != name })
}

// Cached tells from the paths that a CI cache stores whose packages it holds. It returns "" if they do not show.
func Cached(paths string) model.Ecosystem {
	for _, word := range strings.FieldsFunc(strings.ToLower(paths), func(r rune) bool { return r < 'a' || r > 'z' }) {
		for _, tool := range All {
			if slices.Contains(tool.CacheWords, word) {
				return tool.Ecosystem.Name
			}
		}
	}
	return ""
}
