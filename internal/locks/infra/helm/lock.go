package helm

import (
	"cmp"
	"crypto"
	"fmt"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/version"
)

// load reads a chart's lock and compares it with what the chart asks for. It returns nil if it cannot be read.
func load(s *engine.Snapshot, f *engine.File) *model.Lock {
	locked, ok := listParser.Get(s, f)
	if !ok {
		return nil
	}
	lock := &model.Lock{File: f, Format: "helm", Ecosystem: model.Helm, Relock: relock(f), Hashless: true, AddHashes: commitArchives}
	named := map[string][]dependency{} // a chart is there once for each alias
	for _, d := range locked.dependencies {
		lock.Packages = append(lock.Packages, d.packageOf(s))
		named[d.name.Value] = append(named[d.name.Value], d)
	}
	asked := requested(s, f.Dir())
	if asked == nil {
		return lock
	}
	m := asked.manifest()
	for i, d := range asked.dependencies {
		judge(s, &m.Requirements[i], d, named[d.name.Value])
	}
	lock.Manifests = []*model.Manifest{m}
	lock.Stamps = []model.Stamp{{What: "digest", Recorded: locked.digest, Actual: digestOf(asked, locked), Source: asked.file.Whole()}}
	if len(asked.dependencies) == 0 { // nobody has cause to build its dependencies
		lock.Stamps[0].Soft, lock.Stamps[0].Help = true, "delete "+f.Path+", since the chart has no dependencies"
	}
	return lock
}

func (d dependency) packageOf(s *engine.Snapshot) *model.Package {
	pkg := &model.Package{Name: d.name, Version: d.version, Root: true, Source: model.Source{URL: d.repository}}
	if d.local() {
		pkg.Source.Kind = model.FromPath
		return pkg
	}
	pkg.HashOptional, pkg.Floating = true, isRange(d.version.Value)
	if archive := d.archive(s); archive != nil {
		if sum, err := archive.Digest(crypto.SHA256); err == nil { // one that the checkout lacks leaves the version
			pkg.Artifacts = []model.Artifact{{ID: "archive", Hashes: []model.Hash{{Algorithm: "sha256", Digest: sum, Span: archive.Whole()}}}}
		}
	}
	return pkg
}

// isRange reports whether a locked version is none. A chart may have published a short one, such as 1.2.
func isRange(text string) bool {
	numbers := strings.Join(version.Numbers(text), ".")
	return text == "" || strings.ContainsAny(text, "^~*<>=|, ") || strings.ContainsAny(numbers, "xX")
}

// maxAliases bounds the entries of one name that are searched. Beyond it, the digest alone decides.
const maxAliases = 100

// judge sets the fit of a dependency, given the entries of its name.
func judge(s *engine.Snapshot, r *model.Requirement, d dependency, entries []dependency) {
	if len(entries) > maxAliases {
		return
	}
	r.Fit = model.Absent
	for _, entry := range entries {
		switch {
		case !satisfies(entry.version.Value, d.version.Value):
			r.Fit, r.Wanted, r.Locked = model.Unsatisfied, d.version, entry.version
		case !d.aliased() && strings.TrimRight(entry.repository.Value, "/") != strings.TrimRight(d.repository.Value, "/"):
			r.Fit, r.Wanted = model.Unsatisfied, d.repository
			r.Locked = model.Text{Value: "it from " + cmp.Or(entry.repository.Value, "charts/"), Span: entry.repository.Span}
		default:
			r.Fit = model.Met
			judgeLocal(s, r, entry)
			return
		}
	}
}

// judgeLocal finds the local chart whose version has left the locked one, or the locked range. Helm refuses to build that.
func judgeLocal(s *engine.Snapshot, r *model.Requirement, entry dependency) {
	dir := cmp.Or(strings.TrimPrefix(entry.repository.Value, "file://"), path.Join("charts", entry.name.Value))
	if !entry.local() || path.IsAbs(dir) {
		return
	}
	if chart, ok := listParser.Get(s, s.Beside(entry.name.Span.File, path.Join(dir, chartName))); ok && !satisfies(chart.version.Value, entry.version.Value) {
		r.Fit, r.Locked = model.Unsatisfied, entry.version
		r.Message = fmt.Sprintf("%s is at %s, but %s has %s", chart.file.Path, chart.version.Value, entry.name.Span.File.Path, entry.version.Value)
		r.Help = "see that the dependency's version takes " + chart.version.Value + ", and run `" + relock(entry.name.Span.File) + "`"
	}
}

// satisfies reports whether a version may be in a range. Helm's ranges are npm's with commas, but take more prereleases.
func satisfies(have, wanted string) bool {
	return strings.Contains(have, "-") && !js.IsExact(wanted) || js.Satisfies(have, strings.ReplaceAll(wanted, ",", " "))
}
