package maven

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/jvm"
)

// optionsParser reads the properties that .mvn/maven.config sets.
var optionsParser = &engine.Parser[map[string]model.Text]{Parse: func(r *engine.Reading) (map[string]model.Text, error) {
	r.Comments("#")
	options := map[string]model.Text{}
	for line := range format.Lines(r.File) {
		for line = line.Trim(); line.Value != "" && line.Value[0] != '#'; line = line.Trim() {
			var word model.Text
			word, line, _ = line.Cut(" ")
			name, value, valued := word.Cut("=")
			if !valued {
				value = model.Text{Value: "true", Span: word.Span}
			}
			if property, ok := strings.CutPrefix(name.Value, "-D"); ok {
				options[property] = value
			}
		}
	}
	return options, format.Damage(r)
}}

// A build is a directory that has .mvn, with the projects below it.
type build struct {
	root    string
	options map[string]model.Text
	// sums are the trusted checksums that it checks, and first the file that answers for them all.
	sums  jvm.Sums
	first string
	// listed has a version of each name in them.
	listed map[string]model.Text
}

func (b *build) says(option string) bool { return strings.EqualFold(b.options[option].Value, "true") }

// lacks returns the first option that the build needs to check the sums of a file and does not have, or "".
func (b *build) lacks(name string) string {
	algorithm, checked := path.Ext(name)[1:], "sha1" // the default
	if option, set := b.options[algorithms]; set {
		checked = strings.ToLower(strings.ReplaceAll(option.Value, "-", ""))
	}
	switch {
	case !b.says(Checking):
		return Checking + "=true"
	case !b.says(summaryFile):
		return summaryFile + "=true"
	case !strings.Contains(b.options[summaryFile+".basedir"].Value, sumsDir): // by default Maven looks in its local repository
		return summaryFile + ".basedir=${session.rootDirectory}/" + sumsDir
	case !strings.Contains(checked, algorithm):
		return algorithms + "=" + strings.Replace(strings.ToUpper(algorithm), "SHA", "SHA-", 1)
	}
	return ""
}

// buildOf returns the build that a directory lies in.
func (r *reactor) buildOf(dir string) *build {
	return r.builds.Get(dir, func() *build {
		b := &build{root: dir, sums: jvm.Sums{}, listed: map[string]model.Text{}}
		if r.IsDir(path.Join(dir, ".mvn")) {
			r.readBuild(b)
		} else if dir != "." {
			return r.buildOf(path.Dir(dir))
		}
		return b
	})
}

func (r *reactor) readBuild(b *build) {
	b.options, _ = optionsParser.Get(r.Snapshot, r.File(path.Join(b.root, optionsName)))
	for _, name := range r.Glob(path.Join(b.root, sumsDir), "*.{sha1,sha256,sha512,md5}") {
		if b.lacks(name) != "" {
			continue
		}
		packages, ok := sumsParser.Get(r.Snapshot, r.File(name))
		if !ok {
			b.first = "" // nothing can be called unlisted
			return
		}
		for _, pkg := range packages {
			b.sums[pkg.Name.Value+":"+pkg.Version.Value], b.listed[pkg.Name.Value] = pkg, pkg.Version
		}
		if b.first == "" || strings.Contains(path.Base(name), "-central.") {
			b.first = name
		}
	}
}
