// Package wrapper reads the properties of the Gradle and Maven wrappers, which download the build tool itself.
package wrapper

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/buildfile"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/locks/jvm"
)

const (
	gradleProperties = "gradle/wrapper/gradle-wrapper.properties"
	mavenProperties  = ".mvn/wrapper/maven-wrapper.properties"
)

// Format describes the properties of both wrappers.
var Format = &buildfile.Format{Name: "Gradle and Maven wrappers", Claims: named, Usage: read}

func named(name string) bool {
	return strings.HasSuffix(name, "-wrapper.properties") && (path.Base(name) == path.Base(gradleProperties) || path.Base(name) == path.Base(mavenProperties))
}

// Generated reports whether a path is a wrapper's script. What that fetches is in its properties.
func Generated(s *engine.Snapshot, name string) bool {
	switch dir, script := path.Split(name); script {
	case "gradlew", "gradlew.bat":
		return s.Listed(dir + gradleProperties)
	case "mvnw", "mvnw.cmd":
		return s.Listed(dir + mavenProperties)
	}
	return false
}

func read(s *engine.Snapshot) (u usage.Usage) {
	for _, f := range s.FindBuilt(func(name string) bool { return named(name) && !jvm.IsResource(s, name) }) {
		properties, ok := jvm.Properties.Get(s, f)
		if !ok {
			continue
		}
		if url := properties["distributionUrl"]; url.Value == "" || strings.ContainsAny(url.Value, `"'`) {
			s.Reject(engine.Problemf(url.Span.Or(f.Whole()), "the wrapper needs a distributionUrl, with no quotes around it"))
			continue
		}
		archive := func(urlKey, sumKey string) {
			url := properties[urlKey]
			d := declared.Declaration{URL: url, Run: true, Help: "add " + sumKey + " to " + f.Path + ", with the hash that `sha256sum` prints for the file"}
			if sum, set := properties[sumKey]; sum.Value != "" {
				d.Hash = digest.Hex("sha256", sum)
			} else if !set {
				d.Slot = declared.NextLine(url.Span, sumKey+"=")
			}
			declared.Add(&u, d)
		}
		archive("distributionUrl", "distributionSha256Sum")
		if properties["wrapperUrl"].Value != "" && properties["distributionType"].Value != "only-script" && !s.Listed(path.Join(f.Dir(), "maven-wrapper.jar")) {
			archive("wrapperUrl", "wrapperSha256Sum")
		}
	}
	return u
}
