package installer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/jvm"
	"github.com/lockcheck/lockcheck/internal/locks/jvm/gradle"
	"github.com/lockcheck/lockcheck/internal/locks/jvm/maven"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// Gradle and Maven keep to what a build has pinned with no option, so only the options that loosen that are judged.

var gradleSyntax = argv.Syntax{Valued: "-p --project-dir -F --dependency-verification -M --write-verification-metadata --update-locks " +
	"-D --system-prop -P --project-prop -x --exclude-task -g --gradle-user-home -I --init-script --console --warning-mode --max-workers --configuration"}

func gradleCommand(c *call) {
	line := gradleSyntax.Parse(c.Args)
	dir := c.Abs(line.Value("-p --project-dir").Value)
	mode := cmp.Or(line.Value("-F --dependency-verification").Value, javaProperty(line, "org.gradle.dependency.verification"))
	// A run that only resolves, or that has a script of its own, is the one that brings the files up to date.
	builds := c.Caller == nil && slices.ContainsFunc(line.Operands, func(task model.Word) bool {
		name := strings.ToLower(task.Value)
		return name != "help" && !strings.Contains(name, "dependencies") && !strings.Contains(name, "lock") && !strings.Contains(name, "resolve")
	})
	switch sums := c.pinsAbove(dir, gradle.Verification); {
	case strings.EqualFold(mode, "lenient"), strings.EqualFold(mode, "off"):
		c.loosens(sums, "--dependency-verification "+mode)
	case builds && line.Has("-M --write-verification-metadata"):
		c.loosens(sums, "--write-verification-metadata")
	}
	for _, option := range []string{"--write-locks", "--update-locks"} {
		if builds && line.Has(argv.Set(option)) {
			c.loosens(c.lockBelow(dir, "gradle.lockfile"), option)
		}
	}
}

var mavenSyntax = argv.Syntax{Valued: "-D --define -f --file -P --activate-profiles -pl --projects -rf --resume-from -s --settings -gs -T --threads -l --log-file -t"}

func mavenCommand(c *call) {
	line := mavenSyntax.Parse(c.Args)
	dir := c.Abs(strings.TrimSuffix(line.Value("-f --file").Value, "pom.xml"))
	for _, loose := range []string{"=false", ".failIfMissing=false", ".record=true"} {
		if option, value, _ := strings.Cut(maven.Checking+loose, "="); strings.EqualFold(javaProperty(line, option), value) {
			c.loosens(c.pinsAbove(dir, ".mvn/checksums/*.*"), "-D"+maven.Checking+loose)
		}
	}
	mavenArtifact(c, line, dir)
	// A plugin with no version, as GROUP:ARTIFACT:GOAL, is the newest unless a POM names one.
	specs := slices.DeleteFunc(line.Operands, func(goal model.Word) bool {
		parts := strings.Split(goal.Value, ":")
		return (len(parts) != 3 || c.inPOM(parts[0]+":"+parts[1])) && (len(parts) != 4 || !mavenFloats(parts[2]))
	})
	c.loose(model.Maven, c.Name, specs, mavenName, advice(nameOneRelease)).Isolated = true
}

const nameOneRelease = "name one release of it, as GROUP:ARTIFACT:VERSION"

// mavenArtifact judges the artifact that a goal such as dependency:get is told to fetch, which no POM lists.
func mavenArtifact(c *call, line argv.Line, dir string) {
	spec := javaProperty(line, "artifact")
	fetches := slices.ContainsFunc(line.Operands, func(goal model.Word) bool {
		parts := strings.Split(goal.Value, ":")
		return argv.Set("get copy unpack").Has(parts[len(parts)-1]) && (parts[0] == "dependency" || slices.Contains(parts, "maven-dependency-plugin"))
	})
	if id := javaProperty(line, "artifactId"); fetches && spec == "" && id != "" {
		spec = javaProperty(line, "groupId") + ":" + id + ":" + javaProperty(line, "version")
	}
	help := "download it by its address and check its hash, or commit Maven's trusted checksums under .mvn/checksums"
	if parts := strings.Split(spec, ":"); len(parts) > 2 && mavenFloats(parts[2]) {
		help = nameOneRelease
	} else if !fetches || spec == "" || c.pinsAbove(dir, ".mvn/checksums/*.*") != "" {
		return
	}
	c.loose(model.Maven, c.Name, []model.Word{{Text: model.Text{Value: spec}}}, mavenName, advice(help)).Isolated = true
}

// mavenName returns the GROUP:ARTIFACT that some coordinates start with.
func mavenName(spec string) string {
	parts := strings.Split(spec, ":")
	return strings.Join(parts[:min(2, len(parts))], ":")
}

func mavenFloats(version string) bool {
	return version == "LATEST" || version == "RELEASE" || jvm.IsSnapshot(version) || jvm.IsRange(version)
}

func (c *call) inPOM(name string) bool {
	return slices.ContainsFunc(c.locks, func(lock *model.Lock) bool { return lock.Format == "maven" && c.provides(lock)[name] })
}

// javaProperty returns the value that the last -DNAME=VALUE gives, or "".
func javaProperty(line argv.Line, name string) (value string) {
	for _, word := range line.Values("-D --define --system-prop -P") {
		if key, given, _ := strings.Cut(word.Value, "="); key == name {
			value = cmp.Or(given, "true")
		}
	}
	return value
}

// pinsAbove returns the path of the nearest file of some name, from a directory upwards, or "".
func (c *call) pinsAbove(start, name string) string {
	for dir := range above(start) {
		if found := c.match(path.Join(dir, path.Dir(name)), path.Base(name)); found != "" {
			return found
		}
	}
	return ""
}

// lockBelow returns the path of the first lock of some name at or below a directory, or "".
func (c *call) lockBelow(dir, name string) string {
	found, presence := c.Mounts.Locate(c.snapshot, dir)
	for _, lock := range c.locks {
		if _, within := model.Within("/"+lock.File.Path, path.Join("/", found)); presence == model.Present && within && lock.File.Name() == name {
			return lock.File.Path
		}
	}
	return ""
}

// loosens reports an option with which a build departs from a file, if the repository has that file.
func (c *call) loosens(file, option string) {
	if file != "" && c.Job.Kind != model.Standalone && !c.purpose().maintains { // a script that no build reaches may be the one that updates it
		c.report(model.Install{
			Ecosystem: model.Maven, Verdict: model.Unenforced, Subject: file, Locks: []string{file},
			Message: "`" + c.Name + "` does not enforce " + file + ": with " + option + " it accepts what that does not list",
			Help:    "remove " + option,
		})
	}
}
