package nuget_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func FuzzFiles(f *testing.F) { locktest.Fuzz(f, generate) }

const (
	lockName    = "app/packages.lock.json"
	projectName = "app/App.csproj"
	centralName = "Directory.Packages.props"
)

func project(properties, items string) string {
	return "<Project>\n<PropertyGroup>" + properties + "</PropertyGroup>\n<ItemGroup>\n" + items + "</ItemGroup>\n</Project>\n"
}

func generate(r *rand.Rand) locktest.Repository {
	graph := locktest.NewGraph(r)
	entries, hashes := map[string]string{}, map[string]string{}
	var all, references, versions string
	for i, pkg := range graph.All {
		kind := `"Transitive"`
		if i < len(graph.Direct) {
			kind = `"Direct", "requested": "[` + pkg.Version + `, )"`
			references += `<PackageReference Include="` + strings.ToUpper(pkg.Name) + `" />` + "\n"
			versions += `<PackageVersion Include="` + pkg.Name + `" Version="` + pkg.Version + `" />` + "\n"
		}
		var edges []string
		for _, need := range pkg.Needs {
			edges = append(edges, fmt.Sprintf(`%q: "1.0.0"`, strings.ToUpper(need.Name)))
		}
		hashes[pkg.Name] = locktest.Base64(r, 64)
		entries[pkg.Name] = fmt.Sprintf(`%q: {"type": %s, "resolved": %q, "contentHash": %q, "dependencies": {%s}},`+"\n",
			pkg.Name, kind, pkg.Version, hashes[pkg.Name], strings.Join(edges, ", "))
		all += entries[pkg.Name]
	}
	victim := locktest.Pick(r, graph.Indirect).Name
	drift := func(name, old, with string) locktest.Mutation {
		return locktest.Mutation{Path: name, Old: old, New: with, Rule: "manifest-in-sync"}
	}
	return locktest.Repository{
		Files: ruletest.Files{
			lockName:                    `{"version": 2, "dependencies": {".NETStandard,Version=v2.0": {` + all + `"lib": {"type": "Project", "dependencies": {"lib": "[1.0.0, )"}}}}}`,
			projectName:                 project("<TargetFramework>netstandard2.0</TargetFramework>", references+`<ProjectReference Include="..\lib\Lib.csproj" />`),
			centralName:                 project("", versions),
			"lib/Lib.csproj":            project("", `<PackageReference Include="pine" Version="1.0" PrivateAssets="all" />`),
			"lib/packages.lock.json":    `{"version": 1, "dependencies": {}}`,
			"nuget.config":              `<configuration><packageSources><add key="a" value="https://feed.example/v3" /></packageSources></configuration>`,
			".config/dotnet-tools.json": `{"version": 1, "tools": {"saw": {"version": "2.0.0"}}}`,
			"old/packages.config":       `<packages><package id="Axe" version="1.0" /></packages>`,
		},
		DroppedHash:        locktest.Mutation{Path: lockName, Old: hashes[victim]},
		CorruptedHash:      locktest.Mutation{Path: lockName, Old: hashes[victim], New: hashes[victim][4:]},
		RemovedEntry:       locktest.Mutation{Path: lockName, Old: entries[victim]},
		ChangedRequirement: drift(centralName, `Version="`, `Version="1`),
		More: map[string]locktest.Mutation{
			"loosened":       drift(centralName, `Version="`, `Version="0.`),
			"overridden":     drift(projectName, `" />`, `" VersionOverride="0.1" />`),
			"made direct":    drift(projectName, `Include="`, `Include="`+victim+";"),
			"new framework":  drift(projectName, "netstandard2.0", "net472"),
			"new runtime":    drift(projectName, "</PropertyGroup>", "<RuntimeIdentifier>osx-arm64</RuntimeIdentifier></PropertyGroup>"),
			"renamed":        drift(lockName, `"lib": {"type": "Project", "dependencies": {"lib": "[1.0.0, )"}}`, `"other": {"type": "Project"}`),
			"needs another":  drift("lib/Lib.csproj", `"pine" Version="1.0"`, `"lib" Version="2.0"`),
			"edited version": drift(lockName, `"resolved": "`, `"resolved": "0.`),
			"floating tool":  {Path: ".config/dotnet-tools.json", Old: "2.0.0", New: "*", Rule: "exact-pin"},
			"plain HTTP":     {Path: "nuget.config", Old: "https:", New: "http:", Rule: "trusted-source"},
			"open element":   {Path: centralName, Old: "</ItemGroup>", Rule: "well-formed"},
		},
	}
}

func TestForms(t *testing.T) {
	entry := `{"Oak": {"type": "Direct", "requested": "[1.2.0, )", "resolved": "1.2.0", "contentHash": "` + strings.Repeat("A", 86) + `=="}}`
	lock := `{"version": 1, "dependencies": {"net8.0-windows7.0": ` + entry + `}}`
	const (
		oak      = `<PackageReference Include="Oak" Version="$(Oak)" />`
		unlocked = "b/B.fsproj lock-present warning"
		drifted  = projectName + " manifest-in-sync error"
	)
	for name, c := range map[string]struct {
		files ruletest.Files
		want  []string
	}{
		"a property":          {ruletest.Files{projectName: project("<oak>1.2</oak><TargetFramework>net8.0-windows</TargetFramework>", oak)}, nil},
		"a moved property":    {ruletest.Files{projectName: project("<oak>1.3</oak>", oak)}, []string{drifted}},
		"under a condition":   {ruletest.Files{projectName: project(`<Oak Condition="'$(A)' == 'b'">1.3</Oak>`, oak)}, nil},
		"a default":           {ruletest.Files{projectName: project(`<Oak>1.2</Oak><Oak Condition="'$(Oak)' == ''">1.3</Oak>`, oak)}, nil},
		"updated later":       {ruletest.Files{projectName: project("<Oak>9</Oak>", oak), "Directory.Build.targets": project("", `<PackageReference Update="oak" Version="1.2" />`)}, nil},
		"removed":             {ruletest.Files{projectName: project("", `<PackageReference Include="Elm" Version="1" /><PackageReference Remove="elm" />`)}, nil},
		"version 3":           {ruletest.Files{projectName: project("<Oak>2</Oak>", oak), lockName: `{"version": 3, "a": {"framework": "net8.0", "dependencies": ` + entry + `}}`}, []string{drifted}},
		"a lock of its own":   {ruletest.Files{projectName: project("<Oak>2</Oak>", oak), "app/packages.App.lock.json": strings.ReplaceAll(lock, "1.2.0", "2.0.0")}, nil},
		"a lock named freely": {ruletest.Files{projectName: project("<Oak>2</Oak><NuGetLockFilePath>pins.json</NuGetLockFilePath>", oak), "app/pins.json": lock}, []string{drifted}},
		"no lock, no value":   {ruletest.Files{"b/B.fsproj": project("", oak+oak)}, []string{"b/B.fsproj hash-present unknown", unlocked}},
		"no lock, a range":    {ruletest.Files{"b/B.fsproj": project("<Oak>[1,2)</Oak>", oak)}, []string{unlocked}},
		"no lock, a wildcard": {ruletest.Files{"b/B.fsproj": project("<Oak>1.*</Oak>", oak)}, []string{"b/B.fsproj exact-pin error", unlocked}},
		"an ignore":           {ruletest.Files{"b/B.vbproj": project("", "<!-- lockcheck:ignore exact-pin,lock-present nightly -->\n<PackageReference Include='Oak'>\n<Version>*</Version>\n</PackageReference>")}, nil},
		"a chain of imports": {ruletest.Files{
			projectName:                 project("", oak),
			"app/Directory.Build.props": `<Project><Import Project="$([MSBuild]::GetPathOfFileAbove($(MSBuildThisFile), '$(MSBuildThisFileDirectory)../'))" /></Project>`,
			"Directory.Build.props":     `<Project><Import Project="$(MSBuildThisFileDirectory)eng\v.props" /></Project>`,
			"eng/v.props":               project("<Oak>1.3</Oak>", ""),
		}, []string{"eng/v.props manifest-in-sync error"}},
	} {
		t.Run(name, func(t *testing.T) {
			files := ruletest.Files{lockName: lock}
			maps.Copy(files, c.files)
			locktest.Expect(t, files, c.want...)
		})
	}
}
