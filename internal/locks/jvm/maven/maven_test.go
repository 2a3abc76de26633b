package maven_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/jvm/maven"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func FuzzFiles(f *testing.F) { locktest.Fuzz(f, generate) }

const (
	sumsName   = ".mvn/checksums/checksums-central.sha256"
	configName = ".mvn/maven.config"
)

func coordinates(name, version string) string {
	return "<groupId>org.wood</groupId><artifactId>" + name + "</artifactId><version>" + version + "</version>"
}

func dependency(name, version string) string {
	return "<dependencies><dependency>" + coordinates(name, version) + "</dependency></dependencies>\n"
}

func plugins(name, version string) string {
	return "<build><plugins><plugin>" + coordinates(name, version) + "</plugin></plugins></build>"
}

func parent(content string) string {
	return "<project>" + coordinates("top", "1-SNAPSHOT") + content + "</project>\n"
}

func child(content string) string {
	return "<project><parent>" + coordinates("top", "1-SNAPSHOT") + "</parent><artifactId>sub</artifactId>\n" + content + "</project>\n"
}

func generate(r *rand.Rand) locktest.Repository {
	graph := locktest.NewGraph(r)
	var lines []string
	var all string
	for _, pkg := range graph.All {
		lines = append(lines, fmt.Sprintf("%s  org/wood/%s/%s/%[2]s-%[3]s.jar\n", locktest.Hex(r, 32), pkg.Name, pkg.Version))
		all += lines[len(lines)-1]
	}
	first := graph.Direct[0]
	options := fmt.Sprintf("-Daether.trustedChecksumsSource.summaryFile -D%s=true\n-D%[1]s.checksumAlgorithms=SHA-256\n-D%[1]s.failIfMissing=true\n", maven.Checking)
	options += "-Daether.trustedChecksumsSource.summaryFile.basedir=${session.rootDirectory}/.mvn/checksums\n"
	return locktest.Repository{
		Files: ruletest.Files{
			sumsName: all, configName: options, "sub/pom.xml": child(dependency(first.Name, "${v}")),
			"pom.xml": parent("<properties><v>" + first.Version + "</v></properties><repositories><repository><url>https://maven.example</url></repository></repositories>"),
		},
		DroppedHash:        locktest.Mutation{Path: sumsName, Old: lines[0][:64], Rule: "well-formed"},
		CorruptedHash:      locktest.Mutation{Path: sumsName, Old: lines[0], New: lines[0][1:]},
		RemovedEntry:       locktest.Mutation{Path: sumsName, Old: lines[0], Rule: "manifest-in-sync"},
		ChangedRequirement: locktest.Mutation{Path: "pom.xml", Old: "<v>", New: "<v>1"},
		More: map[string]locktest.Mutation{
			"two hashes": {Path: sumsName, Old: lines[0], New: lines[0] + locktest.Hex(r, 32) + lines[0][64:], Rule: "hash-agreement"},
			"recording":  {Path: configName, Old: "failIfMissing", New: "record", Rule: "hash-present"},
			"snapshot":   {Path: "pom.xml", Old: "</v>", New: "-SNAPSHOT</v>", Rule: "exact-pin"},
			"plain HTTP": {Path: "pom.xml", Old: "https:", New: "http:", Rule: "trusted-source"},
		},
	}
}

func TestVersions(t *testing.T) {
	floats := []string{"sub/pom.xml exact-pin error"}
	for name, c := range map[string]struct {
		top, sub string
		want     []string
	}{
		"one version":            {"", child(dependency("oak", "[1.0]")), nil},
		"a sibling":              {dependency("sub", "1-SNAPSHOT"), child(""), nil},
		"an older sibling":       {"", child(dependency("top", "0.9-SNAPSHOT")), floats},
		"the same number":        {"", child(dependency("oak", "1-SNAPSHOT")), floats},
		"a plugin":               {"", child(plugins("saw", "RELEASE")), floats},
		"a plugin, no version":   {"", child(plugins("saw", "")), floats},
		"a managed plugin":       {plugins("saw", "1"), child(plugins("saw", "")), nil},
		"one of Maven's own":     {"", child(strings.Replace(plugins("maven-jar-plugin", ""), "org.wood", "", 1)), nil},
		"in a profile":           {"", child("<profiles><profile>" + dependency("oak", "(,2]") + "</profile></profiles>"), floats},
		"an outside parent":      {"", "<project><parent>" + coordinates("far", "2-SNAPSHOT") + "</parent></project>", floats},
		"that parent's property": {"", "<project><parent>" + coordinates("far", "2") + "</parent>" + dependency("oak", "${v}") + "</project>", nil},
		"no such property":       {"", child(dependency("oak", "${v}")), []string{"sub/pom.xml hash-present unknown"}},
		"a property in a cycle":  {"<properties><v>${v}${v}</v></properties>", child(dependency("oak", "${v}")), []string{"sub/pom.xml hash-present unknown"}},
		"the parent's property":  {"<properties><v>LATEST</v></properties>", child(dependency("oak", "${v}")), []string{"pom.xml exact-pin error"}},
		"overridden":             {"<properties><v>1</v></properties>" + dependency("oak", "${v}"), child("<properties><v>[1,)</v></properties>"), floats},
		"an ignore":              {"", child("<!-- lockcheck:ignore exact-pin nightly -->\n" + dependency("oak", "\nLATEST")), nil},
		"an ignore, no reason":   {"", child("<!-- lockcheck:ignore exact-pin -->\n" + dependency("oak", "LATEST")), []string{"sub/pom.xml unused-ignore warning", floats[0]}},
	} {
		t.Run(name, func(t *testing.T) {
			template := parent(dependency("elm", "LATEST"))
			locktest.Expect(t, ruletest.Files{"pom.xml": parent(c.top), "sub/pom.xml": c.sub, "src/main/resources/pom.xml": template}, c.want...)
		})
	}
}
