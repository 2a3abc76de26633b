// Package unread knows the files that pull in outside content, so that one which no reader claims can be named.
package unread

import "github.com/lockcheck/lockcheck/engine/model"

// A Kind is a sort of file that is known to pull in outside content.
type Kind struct {
	Name string
	// Files has its names, separated by spaces. A name may hold one star, and may start with directories.
	Files string
	// Words, if there are any, tell a file that pulls something in: it has at least one. They are separated by |.
	Words string
	// LockedAs is the ecosystem of a lock that, at or below the file's directory, was made from it.
	LockedAs model.Ecosystem
}

// kinds follows no order. A row goes once a reader claims its files, as a test in package inputs requires.
var kinds = []Kind{
	// Package managers.
	{Name: "sbt", Files: "build.sbt project/plugins.sbt"},
	{Name: "Mill", Files: "build.mill build.sc"},
	{Name: "Ivy", Files: "ivy.xml"},
	{Name: "Clojure", Files: "deps.edn project.clj bb.edn shadow-cljs.edn"},
	{Name: "Paket", Files: "paket.dependencies"},
	{Name: "Cake", Files: "*.cake", Words: "#addin|#tool|#load nuget"},
	{Name: "Carthage", Files: "Cartfile Cartfile.private"},
	{Name: "Mint", Files: "Mintfile"},
	{Name: "Conan", Files: "conanfile.txt conanfile.py", Words: "requires"},
	{Name: "vcpkg", Files: "vcpkg.json", Words: "dependencies"},
	{Name: "xmake", Files: "xmake.lua", Words: "add_requires"},
	{Name: "PlatformIO", Files: "platformio.ini"},
	{Name: "west", Files: "west.yml", Words: "projects:"},
	{Name: "gclient", Files: "DEPS", Words: "deps = "},
	{Name: "R", Files: "renv.lock DESCRIPTION", Words: "\"Packages\"|Imports:|Depends:"},
	{Name: "Julia", Files: "Project.toml JuliaProject.toml", Words: "[deps]"},
	{Name: "Haskell", Files: "*.cabal stack.yaml", Words: "build-depends|Build-Depends|Build-depends|resolver:|snapshot:"},
	{Name: "opam", Files: "*.opam", Words: "depends:"},
	{Name: "rebar", Files: "rebar.config", Words: "{deps"},
	{Name: "Gleam", Files: "gleam.toml", Words: "dependencies]"},
	{Name: "Elm", Files: "elm.json", Words: "dependencies"},
	{Name: "Zig", Files: "build.zig.zon", Words: ".url"},
	{Name: "Nimble", Files: "*.nimble", Words: "requires"},
	{Name: "Shards", Files: "shard.yml", Words: "dependencies:"},
	{Name: "dub", Files: "dub.json dub.sdl", Words: "dependenc"},
	{Name: "LuaRocks", Files: "*.rockspec", Words: "dependencies"},
	{Name: "CPAN", Files: "cpanfile Makefile.PL Build.PL", Words: "requires|PREREQ_PM"},
	{Name: "setuptools", Files: "setup.py setup.cfg", Words: "install_requires|tests_require", LockedAs: model.PyPI},
	{Name: "conda-build", Files: "meta.yaml recipe.yaml", Words: "requirements:"},
	{Name: "explicit conda list", Files: "conda-*.lock *-64.lock *-arm64.lock *-aarch64.lock *.conda.lock *_conda.lock spec-file.txt explicit.txt", Words: "@EXPLICIT"},
	{Name: "Bower", Files: "bower.json", Words: "ependencies"},
	{Name: "Meteor", Files: ".meteor/packages"},
	{Name: "Unity", Files: "Packages/manifest.json", Words: "dependencies"},
	{Name: "dep", Files: "Gopkg.toml glide.yaml"},
	{Name: "Buf", Files: "buf.yaml buf.gen.yaml", Words: "deps:|remote:|buf.build/"},
	{Name: "jsonnet-bundler", Files: "jsonnetfile.json", Words: "remote"},
	{Name: "vendir", Files: "vendir.yml"},
	{Name: "Devbox", Files: "devbox.json"},
	{Name: "aqua", Files: "aqua.yaml aqua.yml", Words: "packages:"},
	{Name: "Nix without flakes", Files: "default.nix shell.nix", Words: "<nixpkgs>"},

	// Downloads that a build declares.
	{Name: "Buck", Files: ".buckconfig"},
	{Name: "Earthly", Files: "Earthfile"},
	{Name: "Snapcraft", Files: "snapcraft.yaml"},
	{Name: "Buildpacks", Files: "project.toml", Words: "buildpacks"},
	{Name: "Heroku buildpacks", Files: ".buildpacks app.json", Words: "buildpack|BUILDPACK_URL"},
	{Name: "Apptainer", Files: "Singularity Apptainer", Words: "From:"},

	// Task runners.
	{Name: "nox", Files: "noxfile.py", Words: ".install("},

	// CI systems.
	{Name: "generated Drone", Files: ".drone.star .drone.jsonnet"},
	{Name: "Jenkins", Files: "Jenkinsfile *.jenkinsfile *.Jenkinsfile"},
	{Name: "Travis CI", Files: ".travis.yml"},
	{Name: "AppVeyor", Files: "appveyor.yml .appveyor.yml"},
	{Name: "Cirrus CI", Files: ".cirrus.yml"},
	{Name: "CodeBuild", Files: "buildspec.yml buildspec.yaml buildspec*.yml"},
	{Name: "Semaphore", Files: ".semaphore/*.yml"},
	{Name: "Bitrise", Files: "bitrise.yml"},
	{Name: "Codemagic", Files: "codemagic.yaml"},
	{Name: "Vela", Files: ".vela.yml"},
	{Name: "Taskcluster", Files: ".taskcluster.yml"},
	{Name: "SourceHut", Files: ".build.yml .builds/*.yml"},
	{Name: "Gitpod", Files: ".gitpod.yml", Words: "image:|" + fetchingCommands},

	// Provisioning and deployment.
	{Name: "Ansible Galaxy", Files: "requirements.yml requirements.yaml galaxy.yml", Words: "collections:|roles:|- src:|dependencies:\n "},
	{Name: "Puppet", Files: "Puppetfile"},
	{Name: "Berkshelf", Files: "Berksfile Policyfile.rb"},
	{Name: "Vagrant", Files: "Vagrantfile", Words: ".box"},
	{Name: "Packer", Files: "*.pkr.hcl"},
	{Name: "Terragrunt", Files: "terragrunt.hcl", Words: "git::|tfr:|github.com/|https://"},
	{Name: "Helmfile", Files: "helmfile.yaml helmfile.yml helmfile.yaml.gotmpl", Words: "chart:"},
	{Name: "Fleet", Files: "fleet.yaml", Words: "chart:"},
	{Name: "Tilt", Files: "Tiltfile", Words: "ext://|helm_remote|git_checkout"},
	{Name: "Bicep", Files: "*.bicep", Words: "'br:|'br/"},
	{Name: "Nomad", Files: "*.nomad *.nomad.hcl", Words: "image|artifact"},
	{Name: "Quadlet", Files: "*.container", Words: "Image="},
}

const fetchingCommands = "curl |wget |git clone| install|docker run|docker pull|npx |uvx |@latest"
