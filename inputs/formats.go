package inputs

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/bundler"
	"github.com/lockcheck/lockcheck/internal/locks/cargo"
	"github.com/lockcheck/lockcheck/internal/locks/composer"
	"github.com/lockcheck/lockcheck/internal/locks/conda"
	"github.com/lockcheck/lockcheck/internal/locks/conda/condalock"
	"github.com/lockcheck/lockcheck/internal/locks/conda/pixi"
	"github.com/lockcheck/lockcheck/internal/locks/flake"
	"github.com/lockcheck/lockcheck/internal/locks/gomod"
	"github.com/lockcheck/lockcheck/internal/locks/ion"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/locks/js/bun"
	"github.com/lockcheck/lockcheck/internal/locks/js/npm"
	"github.com/lockcheck/lockcheck/internal/locks/js/pnpm"
	"github.com/lockcheck/lockcheck/internal/locks/js/yarn"
	"github.com/lockcheck/lockcheck/internal/locks/python/pdm"
	"github.com/lockcheck/lockcheck/internal/locks/python/pipenv"
	"github.com/lockcheck/lockcheck/internal/locks/python/poetry"
	"github.com/lockcheck/lockcheck/internal/locks/python/pylock"
	"github.com/lockcheck/lockcheck/internal/locks/python/uv"
	"github.com/lockcheck/lockcheck/internal/locks/terraform"
)

// A lockFormat ties the name of a file, which may hold one star, to its reader.
type lockFormat struct {
	name      string
	ecosystem model.Ecosystem
	// load returns the lock linked to its manifests, or nil if the file cannot be read.
	load func(*engine.Snapshot, *engine.File) *model.Lock
}

// lockFormats has every lock format but pip's, whose files are known by their content.
var lockFormats = []lockFormat{
	{"Cargo.lock", model.Cargo, cargo.Load},
	{"*.sum", model.Go, gomod.Load},
	{"Gemfile.lock", model.RubyGems, bundler.Load},
	{"Gemfile*.lock", model.RubyGems, bundler.Load},
	{"*.gemfile.lock", model.RubyGems, bundler.Load},
	{"gems.locked", model.RubyGems, bundler.Load},
	{"composer.lock", model.Composer, composer.Load},
	{"atom.lock", model.Ion, ion.Load},
	{"ion.lock", model.Ion, ion.Load},
	{"flake.lock", model.Nix, flake.Load},
	{".terraform.lock.hcl", model.Terraform, terraform.Load},
	{"package-lock.json", model.NPM, npm.Load},
	{"npm-shrinkwrap.json", model.NPM, npm.Load},
	{"pnpm-lock.yaml", model.NPM, pnpm.Load},
	{"yarn.lock", model.NPM, yarn.Load},
	{"bun.lock", model.NPM, bun.Load},
	{"bun.lockb", model.NPM, bun.LoadBinary},
	{"uv.lock", model.PyPI, uv.Load},
	{"*.py.lock", model.PyPI, uv.LoadScript},
	{"poetry.lock", model.PyPI, poetry.Load},
	{"pdm.lock", model.PyPI, pdm.Load},
	{"Pipfile.lock", model.PyPI, pipenv.Load},
	{"pylock.toml", model.PyPI, pylock.Load},
	{"pylock.*.toml", model.PyPI, pylock.Load},
	{"pixi.lock", model.Conda, pixi.Load},
	{"conda-lock.yml", model.Conda, condalock.Load},
	{"conda-lock*.yml", model.Conda, condalock.Load},
	{"conda-lock*.yaml", model.Conda, condalock.Load},
	{"*conda-lock.yml", model.Conda, condalock.Load},
	{"*conda-lock.yaml", model.Conda, condalock.Load},
}

// A manifestFormat ties the name of a file to a reader that needs no lock.
type manifestFormat struct {
	name string
	// load returns nil if the file cannot be read, or is no manifest after all.
	load func(*engine.Snapshot, *engine.File) *model.Manifest
}

// manifestFormats has every manifest format but pip's.
var manifestFormats = []manifestFormat{
	{"Cargo.toml", cargo.LoadManifest},
	{"go.mod", gomod.LoadManifest},
	{"Gemfile", bundler.LoadManifest},
	{"gems.rb", bundler.LoadManifest},
	{"composer.json", composer.LoadManifest},
	{"flake.nix", flake.LoadManifest},
	{"*.tf", terraform.LoadManifest},
	{"*.tf.json", terraform.LoadManifest},
	{"*.tofu", terraform.LoadManifest},
	{"package.json", js.LoadManifest},
	{"pyproject.toml", loadPyproject},
	{"Pipfile", pipenv.LoadManifest},
	{"pixi.toml", pixi.LoadManifest},
	{"environment.yml", conda.LoadManifest},
	{"environment.yaml", conda.LoadManifest},
}
