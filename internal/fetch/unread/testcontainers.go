package unread

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// Testcontainers makes one project of the manifests, among some files, that depend on that library.
// The images are named in the tests' source.
func Testcontainers(s *engine.Snapshot, names []string) []*Project {
	const (
		manifests  argv.Set = "pom.xml build.gradle build.gradle.kts libs.versions.toml package.json go.mod pyproject.toml Pipfile Cargo.toml Gemfile composer.json mix.exs"
		extensions argv.Set = ".csproj .fsproj .sbt .in"
	)
	var found []sighting
	for _, name := range names {
		base := path.Base(name)
		if !manifests.Has(base) && !extensions.Has(path.Ext(base)) && (!strings.Contains(base, "requirements") || path.Ext(base) != ".txt") {
			continue
		}
		if f := s.File(name); f != nil && s.DiscoversBuilt(name) {
			if at, depends := dependsOnTestcontainers(f); depends {
				found = append(found, sighting{kind: "Testcontainers", dir: ".", at: at})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b sighting) int { return depth(a.at.File.Dir()) - depth(b.at.File.Dir()) })
	projects := group(found)
	for _, p := range projects {
		p.Message = "tests start images through Testcontainers, and lockcheck does not read the source that names them"
		p.Read = true
	}
	return projects
}

func dependsOnTestcontainers(f *engine.File) (engine.Span, bool) {
	const word = "estcontainers" // the first letter is a capital in NuGet
	if !strings.Contains(f.Text(), word) {
		return engine.Span{}, false
	}
	offset := 0
	for line := range strings.Lines(f.Text()) {
		i := strings.Index(line, word)
		if i > 0 && !strings.ContainsAny(line[:i], "#!") && !strings.Contains(line[:i], "//") && !strings.Contains(line, "// indirect") {
			return f.Span(offset+i-1, offset+i+len(word)), true
		}
		offset += len(line)
	}
	return engine.Span{}, false
}
