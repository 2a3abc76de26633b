package installer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/apple/swiftpm"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

const (
	swiftDirectory argv.Set = "--package-path -C --chdir"
	swiftEnforcing argv.Set = "--force-resolved-versions --disable-automatic-resolution --only-use-versions-from-resolved-file"
	xcodeEnforcing argv.Set = "-onlyUsePackageVersionsFromResolvedFile -disableAutomaticPackageResolution"
	// xcodeIdle are the options and actions with which xcodebuild builds nothing.
	xcodeIdle argv.Set = "-version -list -showsdks -showdestinations -showBuildSettings -showTestPlans -exportArchive -exportNotarizedApp " +
		"-create-xcframework -downloadPlatform -downloadAllPlatforms -downloadComponent -importPlatform -runFirstLaunch -checkFirstLaunchStatus " +
		"-license -help -usage -find -xctestrun"
)

var swiftSyntax = argv.Syntax{Words: true, Valued: swiftDirectory + " -c --configuration --scratch-path --build-path --cache-path --config-path " +
	"--security-path --product --target --filter --skip -j --jobs --arch --triple --sdk --swift-sdk --toolchain --destination --traits --sanitize " +
	"--build-system --num-workers --xunit-output --allow-writing-to-directory -Xswiftc -Xcc -Xcxx -Xlinker"}

// swiftVerb returns the words with which a command resolves packages, or "", and what follows them.
func swiftVerb(c *model.Command) (string, argv.Line) {
	line := swiftSyntax.Parse(c.Args)
	switch verb := line.Shift(); {
	case argv.Set("build test run").Has(verb) && !line.Has("--show-bin-path --show-codecov-path --show-code-coverage-path"):
		return verb, line
	case verb == "package" && argv.Set("resolve update").Has(line.First()) && !line.Has("--dry-run -n"):
		return verb + " " + line.First(), line
	}
	return "", line
}

func resolvesSwift(c *model.Command) bool {
	verb, _ := swiftVerb(c)
	return verb != ""
}

func swiftCommand(c *call) {
	verb, line := swiftVerb(c.Command)
	m, dir, typed := swiftpm.Tool, line.Value(swiftDirectory).Value, "swift "+verb
	switch verb {
	case "":
	case "package update":
		c.update(m, line, dir, typed)
	default:
		m.Enforce = typed + " --force-resolved-versions"
		c.resolveSwift(m, c.find(m, dir), typed, line.Has(swiftEnforcing), verb != "run" && line.Open())
	}
}

// resolveSwift judges the first command of a job that resolves a project, which settles it for the rest.
func (c *call) resolveSwift(m locks.Tool, p project, typed string, enforced, open bool) {
	key, how := "swift "+cmp.Or(p.lock, p.at), consults
	switch {
	case p.lock == "" && p.manifest != "" && !c.hasDependencies(m, p), !enforced && c.follows(c.synced[key]):
		return
	case enforced:
		how = requires
	case open:
		how = unknownStance
	}
	if !enforced || !c.Unheeded {
		c.synced[key] = c.Command
	}
	c.installProject(m, p, how, typed)
}

var xcodeSyntax = argv.Syntax{Words: true, Valued: "-project -workspace -scheme -target -configuration -destination -sdk -arch -derivedDataPath " +
	"-archivePath -resultBundlePath -clonedSourcePackagesDirPath -testPlan -xcconfig -toolchain -only-testing -skip-testing -enableCodeCoverage"}

// xcodebuildCommand judges a build only if it finds a lock, since nothing else that is read shows whether a project uses packages.
func xcodebuildCommand(c *call) {
	line := xcodeSyntax.Parse(c.Args)
	lock := c.xcodeLock(line)
	if lock == "" || line.Has(xcodeIdle) || slices.Equal(argv.Strings(line.Operands), []string{"clean"}) {
		return
	}
	m := swiftpm.Tool
	m.Enforce = "xcodebuild -onlyUsePackageVersionsFromResolvedFile"
	enforced := line.Has(xcodeEnforcing) || slices.ContainsFunc(c.Job.Commands[:c.index], enforcesInXcode)
	c.resolveSwift(m, project{dir: path.Dir(lock), at: c.Dir, lock: lock, expected: model.Present}, "xcodebuild", enforced, line.Open())
}

// enforcesInXcode reports whether a command makes the same choice for every later build.
func enforcesInXcode(c *model.Command) bool {
	return (c.Is("defaults write IDEPackageOnlyUseVersionsFromResolvedFile") || c.Is("defaults write IDEDisableAutomaticPackageResolution")) &&
		argv.Set("yes true 1").Has(strings.ToLower(c.Args[len(c.Args)-1].Value))
}

// xcodeLock returns the path of the lock that xcodebuild would use, or "".
func (c *call) xcodeLock(line argv.Line) string {
	name := swiftpm.Tool.Locks[0]
	if workspace := line.Value("-workspace").Value; workspace != "" {
		name = path.Join(workspace, swiftpm.InWorkspace)
	} else if project := line.Value("-project").Value; project != "" {
		name = path.Join(project, swiftpm.InProject)
	} else if dir, presence := c.Locate(c.snapshot, "."); presence == model.Present {
		if found := c.snapshot.Glob(dir, "*.xcodeproj/"+swiftpm.InProject); len(found) == 1 {
			return found[0]
		}
	}
	if lock, presence := c.Locate(c.snapshot, name); presence == model.Present {
		return lock
	}
	return ""
}
