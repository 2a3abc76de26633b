package installer

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

const checkedArchive = "download its archive, check that against a hash, and install the file"

var namedInstallers = []byName{
	{
		programs: "dotnet", ecosystem: "nuget", verbs: []string{"tool install", "tool update", "tool exec", "dnx", "new install"}, first: true,
		syntax: argv.Syntax{Valued: "--version --tool-path --add-source --source --configfile --framework -a --arch -v --verbosity --tool-manifest"},
		help:   "list it in .config/dotnet-tools.json and use `dotnet tool restore`, or " + checkedArchive,
	},
	{programs: "dnx", ecosystem: "nuget", first: true, syntax: argv.Syntax{Valued: "--version --source --add-source"}, help: checkedArchive},
	{
		programs: "nuget", ecosystem: "nuget", verbs: []string{"install"}, first: true, help: checkedArchive,
		syntax: argv.Syntax{Words: true, Valued: "-Version -OutputDirectory -Source -ConfigFile"},
		fixed:  func(spec string) bool { return strings.HasSuffix(spec, ".config") },
	},
	{
		programs: "Install-Module Install-PSResource Install-Script Save-Module install-module", ecosystem: "powershell", first: true, naming: "-Name -name",
		syntax: argv.Syntax{Words: true, Valued: "-Name -name -Scope -Repository -RequiredVersion -MinimumVersion -MaximumVersion -Version -Path -ErrorAction"},
		help:   checkedArchive,
	},
	{
		programs: "cpan cpanm", ecosystem: "cpan", idle: "--info --look -U --uninstall", help: cartonHelp,
		syntax: argv.Syntax{Valued: "-l --local-lib -L --local-lib-contained --mirror -M --from --cpanfile --with-feature --without-feature -j --configure-args"},
		fixed:  func(spec string) bool { return spec == "install" },
	},
	{programs: "cpm", ecosystem: "cpan", verbs: []string{"install"}, syntax: argv.Syntax{Valued: "-L -w --workers --cpanfile --resolver --mirror"}, help: cartonHelp},
	{
		programs: "luarocks", ecosystem: "luarocks", verbs: []string{"install", "build"}, first: true, help: checkedArchive,
		syntax: argv.Syntax{Valued: "--tree --server --only-server --lua-version --lua-dir --deps-mode"},
		fixed: func(spec string) bool {
			return strings.HasSuffix(spec, ".rockspec") || strings.HasSuffix(spec, ".rock")
		},
	},
	{
		programs: "opam", ecosystem: "opam", verbs: []string{"install"}, syntax: argv.Syntax{Valued: "--switch -j --jobs --root --destdir"},
		fixed: func(spec string) bool { return strings.HasSuffix(spec, ".opam") },
		help:  "list it in the project's .opam file, run `opam lock`, and use `opam install . --locked`",
	},
	{
		programs: "cabal", ecosystem: "hackage", verbs: []string{"install", "v1-install", "v2-install", "new-install"},
		syntax: argv.Syntax{Valued: "--installdir --install-method --overwrite-policy --constraint -w --with-compiler -f --flags --index-state --project-file --builddir"},
		fixed:  isHaskellTarget, help: "list it in the project's build-tool-depends, and run `cabal freeze`",
	},
	{
		programs: "stack", ecosystem: "hackage", verbs: []string{"install"}, fixed: isHaskellTarget,
		syntax: argv.Syntax{Valued: "--resolver --snapshot --stack-yaml --local-bin-path --flag --ghc-options -j --jobs"},
		help:   "list it in the project, commit stack.yaml.lock, and use `stack build --lock-file=error-on-write`",
	},
	{programs: "install2.r", ecosystem: "cran", syntax: argv.Syntax{Valued: "-r --repos -n --ncpus -l --libloc -d --deps -m --method -t --type"}, help: renvHelp},
	{programs: "haxelib", ecosystem: "haxelib", verbs: []string{"install"}, first: true, help: checkedArchive},
	{programs: "raco", ecosystem: "racket", verbs: []string{"pkg install"}, syntax: argv.Syntax{Valued: "--deps --name --scope --catalog -j"}, help: checkedArchive},
	{programs: "nimble", ecosystem: "nimble", verbs: []string{"install"}, help: "list it in the .nimble file, run `nimble lock`, and use `nimble install --depsOnly`"},
	{programs: "pecl pear pie", ecosystem: "pecl", verbs: []string{"install", "upgrade"}, syntax: argv.Syntax{Valued: "-D --configureoptions -d"}, help: checkedArchive},
	{
		programs: "dart flutter pub", ecosystem: model.Pub, verbs: []string{"pub global activate", "global activate", "install"}, first: true,
		syntax: argv.Syntax{Valued: "-s --source -x --executable --git-path --git-ref -u --hosted-url -d --device-id --flavor"},
		help:   "add it to dev_dependencies, and use `dart pub get --enforce-lockfile` and `dart run`",
	},
	{
		programs: "deno", ecosystem: model.Deno, verbs: []string{"install", "i", "add"}, idle: "-e --entrypoint",
		syntax: argv.Syntax{Valued: denoValued},
		fixed:  func(spec string) bool { return !strings.Contains(spec, ":") },
		help:   "add it to deno.json, commit deno.lock, and use `deno install --frozen`",
	},
	{
		programs: "mix", ecosystem: model.Hex, first: true, idle: "--sha512", help: "add --sha512 with the hash of its archive",
		verbs: []string{"archive.install hex", "archive.install github", "archive.install git", "escript.install hex", "escript.install github", "escript.install git"},
	},
	{
		programs: "ansible-galaxy", ecosystem: "galaxy", verbs: []string{"install", "role install", "collection install"}, help: checkedArchive,
		listing: "-r --role-file --requirements-file",
		syntax:  argv.Syntax{Valued: "-r --role-file --requirements-file -p --roles-path --collections-path -s --server --token --timeout"},
	},
	{
		programs: "cs coursier", ecosystem: "maven", verbs: []string{"install", "launch", "bootstrap", "fetch"}, first: true, help: checkedArchive,
		syntax: argv.Syntax{Valued: "--dir --install-dir --channel -r --repository -M --main-class -o --output --jvm --scala"},
	},
	{
		programs: "jbang", ecosystem: "maven", verbs: []string{"app install", "run", ""}, first: true, help: checkedArchive,
		syntax: argv.Syntax{Valued: "--name -j --java --deps --repos -m --main"},
		fixed:  func(spec string) bool { return !strings.ContainsAny(spec, "@:") },
	},
	{
		programs: "nix", ecosystem: model.Nix, verbs: []string{"profile install", "profile add"}, idle: "--inputs-from -f --file", help: flakeHelp,
		syntax: argv.Syntax{Valued: "--profile --priority --extra-experimental-features --experimental-features --inputs-from -f --file"}, fixed: format.NamesCommit,
	},
	{
		programs: "vcpkg", ecosystem: "vcpkg", verbs: []string{"install"}, syntax: argv.Syntax{Valued: "--triplet --host-triplet --overlay-ports --overlay-triplets"},
		help: "list it in a vcpkg.json that has a builtin-baseline, and use `vcpkg install` with no names",
	},
	{
		programs: "conan", ecosystem: "conan", verbs: []string{"install"}, naming: "--requires --tool-requires", idle: "-l --lockfile",
		syntax: argv.Syntax{Words: true, Valued: "--requires --tool-requires -l --lockfile -pr --profile -s --settings -o --options -c --conf -of -if -g -r -b"},
		fixed:  func(spec string) bool { return !isConanReference(spec) },
		help:   "list it in a conanfile, run `conan lock create`, and commit conan.lock",
	},
}

const (
	cartonHelp = "list it in a cpanfile, commit cpanfile.snapshot, and use `carton install --deployment`"
	renvHelp   = "record it in renv.lock, and use `renv::restore()`"
	flakeHelp  = "name a commit, as in github:NixOS/nixpkgs/COMMIT#NAME, or add it to a flake with a flake.lock"
)

// isHaskellTarget reports whether a word names a part of the project, as all and exe:NAME do.
func isHaskellTarget(spec string) bool { return spec == "all" || strings.Contains(spec, ":") }

// isConanReference accepts NAME/VERSION.
func isConanReference(spec string) bool {
	_, version, _ := strings.Cut(spec, "/")
	return strings.IndexAny(version, "[0123456789") == 0
}
