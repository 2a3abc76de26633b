package gradle_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func FuzzFiles(f *testing.F) { locktest.Fuzz(f, generate) }

const (
	lockName    = "app/gradle.lockfile"
	scriptName  = "app/build.gradle.kts"
	catalogName = "gradle/libs.versions.toml"
	sumsName    = "gradle/verification-metadata.xml"
	wrapperName = "gradle/wrapper/gradle-wrapper.properties"
)

func generate(r *rand.Rand) locktest.Repository {
	graph := locktest.NewGraph(r)
	lines, components, sums := map[string]string{}, map[string]string{}, map[string]string{}
	var lock, verified, catalog, declared string
	for _, pkg := range graph.All {
		sums[pkg.Name] = locktest.Hex(r, 32)
		lines[pkg.Name] = fmt.Sprintf("org.wood:%s:%s=compileClasspath,runtimeClasspath\n", pkg.Name, pkg.Version)
		components[pkg.Name] = fmt.Sprintf("<component group='org.wood' name='%s' version='%s'>\n<artifact name='a.jar'><sha256 value='%s'/></artifact></component>\n",
			pkg.Name, pkg.Version, sums[pkg.Name])
		lock, verified = lock+lines[pkg.Name], verified+components[pkg.Name]
	}
	for _, pkg := range graph.Direct {
		catalog += fmt.Sprintf("wood-%s = { module = 'org.wood:%[1]s', version = '%s.+' }\n", pkg.Name, pkg.Version[:1])
		declared += "  api(libs.wood." + pkg.Name + ")\n"
	}
	victim, wrapperSum := locktest.Pick(r, graph.Indirect), locktest.Hex(r, 32)
	sum, line := sums[victim.Name], lines[victim.Name]
	return locktest.Repository{
		Files: ruletest.Files{
			lockName: lock + "empty=\n", catalogName: "[libraries]\n" + catalog, "gradle.properties": "a=b\n",
			scriptName:        "repositories { maven { url = uri(\"https://maven.example\") } }\ndependencies {\n" + declared + "}\n",
			sumsName:          "<verification-metadata><components>\n" + verified + "</components></verification-metadata>\n",
			"settings.gradle": "include 'app'\n",
			wrapperName:       "distributionUrl=https\\://dist.example/g.zip\ndistributionSha256Sum : \\\n  " + wrapperSum + "\n",
		},
		DroppedHash:        locktest.Mutation{Path: sumsName, Old: "<sha256 value='" + sum + "'/>"},
		CorruptedHash:      locktest.Mutation{Path: sumsName, Old: sum, New: sum[1:]},
		RemovedEntry:       locktest.Mutation{Path: lockName, Old: lines[graph.Direct[0].Name], Rule: "manifest-in-sync"},
		ChangedRequirement: locktest.Mutation{Path: catalogName, Old: "version = '", New: "version = '1"},
		More: map[string]locktest.Mutation{
			"unverified":     {Path: sumsName, Old: components[victim.Name], Rule: "hash-present"},
			"upper case":     {Path: sumsName, Old: sum, New: "A" + sum[1:], Rule: "hash-format"},
			"weak":           {Path: sumsName, Old: "sha256 value='" + sum, New: "md5 value='" + sum[:32], Rule: "hash-strength"},
			"all trusted":    {Path: sumsName, Old: "<components>", New: "<configuration><trusted-artifacts><trust file='.*' regex='true'/></trusted-artifacts></configuration><components>", Rule: "hash-present"},
			"lenient":        {Path: "gradle.properties", Old: "a=b", New: "org.gradle.dependency.verification=lenient", Rule: "hash-present"},
			"repeated":       {Path: lockName, Old: line, New: line + line, Rule: "duplicate-pin"},
			"snapshot":       {Path: lockName, Old: "=compile", New: "-SNAPSHOT=compile", Rule: "exact-pin"},
			"cut short":      {Path: lockName, Old: line, New: line[:12] + "\n", Rule: "well-formed"},
			"plain HTTP":     {Path: scriptName, Old: "https:", New: "http:", Rule: "trusted-source"},
			"quoted address": {Path: wrapperName, Old: "=https", New: `="https`, Rule: "well-formed"},
			"short wrapper":  {Path: wrapperName, Old: wrapperSum, New: wrapperSum[2:], Rule: "hash-format"},
		},
	}
}

func TestWithoutALock(t *testing.T) {
	const floats, unknown = "build.gradle exact-pin error", "build.gradle hash-present unknown"
	for script, want := range map[string]string{
		`dependencies { implementation 'a:b:1.0', 'a:c:[1.0]', 'a:d', project(':e'), files('f:g:+') }`: "",
		`dependencies { implementation 'a:b:1.+' }`:                                                    floats,
		`dependencies { "api"("a:b:latest.release") }`:                                                 floats,
		`dependencies { add("api", "a:b:[1,2)") }`:                                                     floats,
		`dependencies { api group: 'a', name: 'b', version: '1-SNAPSHOT' }`:                            floats,
		`dependencies { api("a", "b", "+") }`:                                                          floats,
		`dependencies { api("a:b") { version { strictly("[1,2[") } } }`:                                floats,
		`dependencies { api("a:b:[1,2)!!1.5") }`:                                                       "",
		`dependencies { api("a:b") { version { strictly("[1,2["); prefer("1.5") } } }`:                 "",
		`dependencies { if (x) api 'a:b:+' }`:                                                          floats,
		`dependencies { constraints { api 'a:b:[1,)' } }`:                                              "",
		`ext.v = '1.+'; dependencies { api "a:b:$v" }`:                                                 floats,
		`val v: String = "1.0"; dependencies { api("a:b:" + v) }`:                                      "",
		`dependencies { api "a:b:${next()}"; api Deps.c }`:                                             unknown,
		`dependencies { api "a:b:${property("loose")}" }`:                                              "gradle.properties exact-pin error",
		`dependencies { api libs.bundles.all }`:                                                        catalogName + " exact-pin error",
		`plugins { id 'a.b' version '1.+' }`:                                                           floats,
		`/* dependencies { api 'a:b:+' } */ x = ~/it's {/; y = "${z("}")}"`:                            "",
		`publishing { repositories { maven { url 'http://up.example' } } }`:                            "",
		"dependencies {\n// lockcheck:ignore exact-pin nightly\napi(\n'a:b:+')\n}":                     "",
		`dependencies {`: "build.gradle well-formed unknown",
	} {
		t.Run(script, func(t *testing.T) {
			files := ruletest.Files{"build.gradle": script, "gradle.properties": "loose=2.+", catalogName: "[libraries]\nb = 'a:b:+'\n[bundles]\nall = ['b']"}
			locktest.Expect(t, files, findings(want)...)
		})
	}
}

func findings(want string) []string {
	if want == "" {
		return nil
	}
	return []string{want}
}

func TestDrift(t *testing.T) {
	const drifted = "build.gradle manifest-in-sync error"
	for script, want := range map[string]string{
		`dependencies { api 'a:b:1.0'; api 'a:b:1.+'; api 'a:b:latest.release'; api 'a:b' }`: "",
		`dependencies { api 'a:b:1.6' }`:                drifted,
		`dependencies { testImplementation 'a:b:1.6' }`: "",
		`dependencies { api 'a:b:[1.0,1.2)!!' }`:        drifted,
		`dependencies { api 'a:b:2'; api 'a:c:1@zip' }; configurations.all { resolutionStrategy { force 'a:b:1.5' } }`: "",
		`dependencies { api 'a:b:1.0!!' }`:                                                drifted,
		`dependencies { api 'a:b:[1.6,2)' }`:                                              drifted,
		`dependencies { api 'a:c:1.+' }`:                                                  drifted,
		`dependencies { runtimeOnly 'a:c:1.0' }`:                                          "",
		`dependencies { runtimeOnly 'a:c:1.+' }`:                                          "build.gradle exact-pin error",
		`dependencies { if (x) { api 'a:c:1.0' } }`:                                       "",
		`subprojects { dependencies { api 'a:c:1.0'; api 'a:b:+' } }`:                     "",
		`buildscript { dependencies { classpath 'a:b:9' } }`:                              "",
		`dependencies { api 'a:b:2' }; configurations.all { resolutionStrategy.force x }`: "build.gradle manifest-in-sync warning",
	} {
		t.Run(script, func(t *testing.T) {
			files := ruletest.Files{"build.gradle": script, "gradle.lockfile": "a:b:1.5=compileClasspath\na:b:1.7=testCompileClasspath\n"}
			locktest.Expect(t, files, findings(want)...)
		})
	}
}
