package gradle

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/jvm"
)

func (r *repository) loadVerification(f *engine.File) *model.Lock {
	v, ok := verificationParser.Get(r.Snapshot, f)
	if !ok {
		return nil
	}
	root := path.Dir(f.Dir())
	lock := &model.Lock{Packages: v.packages, Relock: r.command(root, writeSums), Waivers: slices.Clone(v.waivers)}
	const setting = "org.gradle.dependency.verification"
	if mode := r.properties(root)[setting]; strings.EqualFold(mode.Value, "lenient") || strings.EqualFold(mode.Value, "off") {
		lock.Waivers = append(lock.Waivers, model.Text{Value: setting + "=" + mode.Value, Span: mode.Span})
	}
	return lock
}

// newLock starts the lock of a project. It returns the checksums that cover it, which may be none, and
// whether they are those of its own build and not of one that may include it.
func (r *repository) newLock(dir string) (lock *model.Lock, v *verification, own bool) {
	root := r.root(dir)
	lock = &model.Lock{Relock: r.command(dir, writeLocks), Hashless: true}
	lock.AddHashes = "run `" + r.command(root, writeSums) + "` and commit " + path.Join(root, Verification)
	sums := format.Nearest(r.Snapshot, dir, Verification)
	if v, ok := verificationParser.Get(r.Snapshot, sums); ok {
		lock.Hashless = false
		return lock, v, sums.Path == path.Join(root, Verification)
	}
	return lock, &verification{}, false
}

func (r *repository) loadLockfile(f *engine.File) *model.Lock {
	l := r.lockfiles[f.Path]
	if l == nil {
		return nil
	}
	dir := f.Dir()
	if !strings.HasSuffix(f.Path, lockName) {
		dir = path.Dir(path.Dir(dir))
	}
	lock, v, own := r.newLock(dir)
	for _, e := range l.entries {
		pkg := locks.Declared(e.name, e.version)
		if pkg.Floating = dynamic(e.version.Value) || e.version.Value == ""; jvm.IsSnapshot(e.version.Value) {
			pkg.Floating, pkg.Settle = true, jvm.SettleSnapshot
		}
		if e.clash != "" {
			pkg.Identity = e.name.Value + " " + e.clash
		}
		if !v.sums.Lend(pkg) && own && v.demands(pkg) {
			pkg.HashOptional, pkg.AddHash = false, lock.AddHashes
		}
		lock.Packages = append(lock.Packages, pkg)
	}
	if s := r.projectScript(dir); s != nil {
		lock.Manifests = []*model.Manifest{r.compare(s, l)}
	}
	return lock
}

// projectScript returns the build script in a directory, which some builds name after it, or nil.
func (r *repository) projectScript(dir string) *script {
	return cmp.Or(r.scriptIn(dir, "build"), r.scriptIn(dir, path.Base(dir)))
}

// compare judges what a script declares for its own project, under no condition.
func (r *repository) compare(s *script, l *lockfile) *model.Manifest {
	m := &model.Manifest{File: s.file, Ecosystem: model.Maven}
	var overruling []*script
	for dir := range format.Upward(s.file.Dir()) {
		overruling = append(overruling, r.projectScript(dir), r.scriptIn(dir, "settings"))
	}
	overruling = slices.DeleteFunc(overruling, func(above *script) bool { return above == nil || !above.overrules })
	requests := r.requests(s)
	strict := map[string]bool{}
	for _, q := range requests {
		strict[q.name.Value] = strict[q.name.Value] || strings.Contains(q.module.version.Value, "!!")
	}
	for _, q := range requests {
		_, artifact, _ := strings.Cut(q.name.Value, ":")
		forced := slices.ContainsFunc(overruling, func(above *script) bool { return above.forced[artifact] })
		bare := strings.Contains(q.notation.Value, "@") // a file with no metadata may be left out of the lock
		if q.own && !forced && !bare && q.tooling == strings.HasPrefix(l.file.Name(), "buildscript-") && !strings.Contains(q.name.Value, "${") {
			requirement := l.judge(q)
			yields := strict[q.name.Value] && !strings.Contains(q.module.version.Value, "!!")
			requirement.Soft = requirement.Soft || len(overruling) > 0 || q.guessed || yields
			switch {
			case s.unlocks && (requirement.Fit != model.Met || dynamic(q.module.version.Value)):
				requirement.Fit, requirement.Message = model.Undecided, "the script switches locking off, so "+l.file.Path+" may not hold for "+q.name.Value
			case requirement.Fit == model.Absent && q.module.version.Value == "" && requirement.Soft:
				requirement.Fit = model.Undecided // an included build may supply it
			}
			m.Requirements = append(m.Requirements, requirement)
		}
	}
	return m
}

// settles reports whether a lockfile decides the version of a request. One for other projects may be in any.
func (r *repository) settles(s *script, q request) bool {
	dir := s.file.Dir()
	name := path.Join(dir, lockName)
	if q.tooling {
		name = path.Join(dir, "buildscript-"+lockName)
	}
	if !q.own || r.projectScript(dir) != s || r.IsDir(path.Join(dir, "gradle/dependency-locks")) {
		return r.locked[q.name.Value] || r.lockfiles[name] != nil && strings.Contains(q.name.Value, "${")
	}
	l := r.lockfiles[name]
	if l == nil {
		return r.Listed(name) // it is reported as unreadable
	}
	return l.byName[q.name.Value] != nil || l.judge(q).Fit == model.Absent // which is reported as drift
}

// loadScript returns the versions that a script asks for and no lockfile holds.
func (r *repository) loadScript(f *engine.File) *model.Lock {
	s := r.scripts[f.Path]
	if s == nil || !r.built[f.Path] {
		return nil
	}
	lock, v, _ := r.newLock(f.Dir())
	for _, url := range s.repositories {
		lock.Registries = append(lock.Registries, model.Registry{URL: url, Role: model.BoundRegistry})
	}
	var computed *model.Package
	seen := map[[2]string]bool{}
	for _, q := range r.requests(s) {
		pkg := locks.Declared(q.name, chosen(q.module.version))
		key := [2]string{pkg.Name.Value, pkg.Version.Value}
		switch {
		case seen[key] || r.settles(s, q):
			continue
		case strings.Contains(pkg.Version.Value, "${"), q.computed() && pkg.Version.Value == "":
			computed = cmp.Or(computed, locks.Computed(pkg.Name, pkg.Version))
			continue
		case pkg.Version.Value == "": // a platform or a plugin supplies it
			continue
		case jvm.IsSnapshot(pkg.Version.Value):
			pkg.Floating, pkg.Settle = true, jvm.SettleSnapshot
		case dynamic(pkg.Version.Value):
			pkg.Floating, pkg.Settle = true, "name one version, or switch on dependency locking and run `"+lock.Relock+"`"
		}
		v.sums.Lend(pkg)
		lock.Packages, seen[key] = append(lock.Packages, pkg), true
	}
	if computed != nil && lock.Hashless { // with checksums, whatever it comes to must be listed
		lock.Packages = append(lock.Packages, computed)
	}
	return lock
}
