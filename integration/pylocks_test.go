//go:build integration

package integration_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const appPins = "gridmath==1.0+cpu, gridquant==1.0+cpu, handmade==1.0, mesh-gather==1.0+gm1, " +
	"numbase==0.9, stencil==1.0, trainloop==1.0, word-list"

func TestLockWriteIsRepeatableAndIgnoresDecoys(t *testing.T) {
	for _, version := range []string{oldUV, newUV} {
		t.Run(version, func(t *testing.T) {
			p := newPyProject(t, version)
			wantText(t, p.compile(0, "write").stdout, "7 of 7 locks changed")
			p.wantPins("locks/docs.txt", "pagepress==1.0, stencil==1.0, tint==1.0 ; sys_platform == 'win32'")
			p.wantPins("locks/here/core.txt", "gridmath==1.0+cpu, numbase==0.9")
			p.wantPins("locks/here/app.txt", appPins)
			p.wantPins("locks/mac/app.txt", strings.NewReplacer("+cpu", "", "0.9", "1.0").Replace(appPins))
			p.run(0, lockcheck, "run", "--fail-on", "unknown")

			first := p.locks()
			wantText(t, p.compile(0, "check").stdout, "7 of 7 locks are current")
			must(t, os.RemoveAll(p.path("locks")))
			p.compile(0, "write")
			p.wantLocks(first)
		})
	}
}

func TestLockWriteKeepsVersionsAndHeedsTheCutoff(t *testing.T) {
	p := newPyProject(t, newUV)
	p.compile(0, "write")
	first := p.locks()

	// One is a new version, and the other a new file for a version that is locked.
	p.server.add("main",
		pyRelease{name: "pagepress", version: "3.0"}.wheel().at(late),
		pyRelease{name: "stencil", version: "1.0", tag: "win_amd64"}.wheel().at(late))
	p.compile(0, "write", "--upgrade")
	p.wantLocks(first)

	p.server.add("main", pyRelease{name: "stencil", version: "1.5"}.wheel().at(early), pyRelease{name: "tint", version: "1.5"}.wheel().at(early))
	wantText(t, p.compile(0, "write").stdout, "0 of 7 locks changed")
	p.compile(0, "write", "--upgrade-package", "Stencil")
	p.wantPins("locks/docs.txt", "pagepress==1.0, stencil==1.5, tint==1.0 ; sys_platform == 'win32'")
	p.wantPins("locks/here/app.txt", strings.Replace(appPins, "stencil==1.0", "stencil==1.5", 1))
	p.compile(0, "write", "--upgrade")
	p.wantPins("locks/docs.txt", "pagepress==1.0, stencil==1.5, tint==1.5 ; sys_platform == 'win32'")
}

func TestUniversalLockHasOneVersionWhenANewerOneNeedsALaterPython(t *testing.T) {
	p := newPyProject(t, newUV)
	p.server.add("main", pyRelease{name: "pagepress", version: "2.0", python: ">=3.12"}.wheel().at(early))
	p.compile(0, "write")
	p.wantPins("locks/docs.txt", "pagepress==1.0, stencil==1.0, tint==1.0 ; sys_platform == 'win32'")
}

func TestLockWriteFindsBoundPackagesThatTheDefaultIndexLacks(t *testing.T) {
	p := newPyProject(t, newUV)
	// Without its bound dependency in sight, uv would settle for the older release in silence.
	p.server.add("main",
		pyRelease{name: "solver", version: "1.0"}.wheel().at(early),
		pyRelease{name: "solver", version: "2.0", requires: []string{`mesh-core; os_name == "posix"`}}.wheel().at(early))
	p.server.add("mesh", pyRelease{name: "mesh-core", version: "1.0"}.wheel())
	p.replace("requirements/lock-policy.toml", `["mesh-gather"]`, `["mesh-gather", "mesh-core"]`)
	p.write("in/docs.in", "solver\n")
	p.compile(0, "write")
	p.wantPins("locks/docs.txt", "mesh-core==1.0 ; os_name == 'posix', solver==2.0")
}

func TestLockInstallTakesEachPackageFromItsSource(t *testing.T) {
	p := newPyProject(t, newUV)
	p.compile(0, "write")
	python := p.environment()
	const modules, origins = "gridmath numbase gridquant mesh_gather trainloop handmade word_list", "cpu cpu cpu mesh main source url"
	p.run(0, lockcheck, "lock", "install", "stack", "--python", python, "--dry-run")
	p.wantOrigins(python, "gridmath", "-")
	p.run(0, lockcheck, "lock", "install", "stack", "--python", python)
	p.wantOrigins(python, modules, origins)

	// pip by itself would take the altered package for the locked one.
	module := strings.TrimSpace(p.run(0, python, "-c", "import trainloop; print(trainloop.__file__)").stdout)
	must(t, os.WriteFile(module, []byte("origin = 'altered'\n"), 0o666))
	p.run(0, lockcheck, "lock", "install", "stack", "--python", python)
	p.wantOrigins(python, modules, origins)
}

func TestFalseHashPassesOfflineOnly(t *testing.T) {
	p := newPyProject(t, newUV)
	p.compile(0, "write")
	genuine, falsified := pyRelease{name: "stencil", version: "1.0", origin: "main"}.wheel().hash(), strings.Repeat("f", 64)
	for _, lock := range []string{"locks/docs.txt", "locks/here/app.txt", "locks/mac/app.txt"} {
		p.replace(lock, genuine, falsified)
	}
	before := p.locks()
	p.run(0, lockcheck, "run", "--fail-on", "unknown")
	wantText(t, p.compile(1, "check").stdout, "--- a/locks/docs.txt", "-    --hash=sha256:"+falsified, "+    --hash=sha256:"+genuine)
	p.wantLocks(before)

	python := p.environment()
	refusal := p.run(1, lockcheck, "lock", "install", "stack", "--python", python).stderr
	wantText(t, refusal, "DO NOT MATCH THE HASHES", `the stage "app" failed`)
	p.wantOrigins(python, "gridmath stencil trainloop", "cpu - -")
}

func TestLockWithoutAnIndirectDependencyFailsCheckAndInstall(t *testing.T) {
	p := newPyProject(t, newUV)
	p.compile(0, "write")
	p.replace("locks/docs.txt", "stencil==1.0 \\\n    --hash=sha256:"+pyRelease{name: "stencil", version: "1.0", origin: "main"}.wheel().hash()+"\n", "")
	wantText(t, p.compile(1, "check").stdout, "+stencil==1.0")
	wantText(t, p.run(1, lockcheck, "lock", "install", "docs", "--python", p.environment()).stderr, `the stage "docs" failed`)
}

func TestAmbientConfigurationHasNoEffect(t *testing.T) {
	p := newPyProject(t, newUV)
	p.compile(0, "write")
	clean, python := p.locks(), p.environment()

	other, elsewhere := p.server.URL+"/other", t.TempDir()
	intruder := pyRelease{name: "intruder", version: "1.0", origin: "other"}.wheel().at(early)
	p.server.add("other", intruder, pyRelease{name: "pagepress", version: "7.0", origin: "other"}.wheel().at(early))
	pipConf := "[global]\nextra-index-url = " + other + "\n[install]\nrequirement = " + filepath.Join(elsewhere, "more.txt") + "\n"
	for name, content := range map[string]string{
		filepath.Join(elsewhere, "more.txt"):          "intruder==1.0 --hash=sha256:" + intruder.hash() + "\n",
		filepath.Join(elsewhere, "limits.txt"):        "stencil==2.0\n",
		filepath.Join(elsewhere, "pip.conf"):          pipConf,
		filepath.Join(python, "..", "..", "pip.conf"): pipConf,
		filepath.Join(elsewhere, "uv.toml"):           "extra-index-url = [\"" + other + "\"]\n",
		filepath.Join(elsewhere, "pyproject.toml"): "[tool.uv.workspace]\nmembers = [\"*\"]\n" +
			"[tool.uv.sources]\npagepress = { index = \"o\" }\n[[tool.uv.index]]\nname = \"o\"\nurl = \"" + other + "\"\n",
		filepath.Join(p.dir, "uv.toml"): "extra-index-url = [\"" + other + "\"]\n",
	} {
		must(t, os.WriteFile(name, []byte(content), 0o666))
	}
	p.env = append(p.env, "TMPDIR="+elsewhere,
		"UV_INDEX="+other, "UV_EXTRA_INDEX_URL="+other, "UV_FIND_LINKS="+other+".html", "UV_RESOLUTION=lowest", "UV_NO_SOURCES=1",
		"UV_OVERRIDE="+filepath.Join(elsewhere, "limits.txt"), "UV_CONFIG_FILE="+filepath.Join(elsewhere, "uv.toml"),
		"MACOSX_DEPLOYMENT_TARGET=11.0", "PIP_INDEX_URL="+other, "PIP_EXTRA_INDEX_URL="+other, "PIP_find_links="+other+".html",
		"PIP_REQUIREMENT="+filepath.Join(elsewhere, "more.txt"), "PIP_CONSTRAINT="+filepath.Join(elsewhere, "limits.txt"),
		"PIP_CONFIG_FILE="+filepath.Join(elsewhere, "pip.conf"))

	p.compile(0, "write", "--upgrade")
	p.wantLocks(clean)
	p.run(0, lockcheck, "lock", "install", "docs", "--python", python)
	p.wantOrigins(python, "pagepress stencil intruder", "main main -")
	if p.server.asked("/other") {
		t.Error("the index that only the surroundings name was asked")
	}
	// The same surroundings do steer a pip that is run directly.
	p.run(0, python, "-m", "pip", "install", "--disable-pip-version-check", "--no-cache-dir")
	p.wantOrigins(python, "intruder", "other")
}

func TestFailedLockWriteChangesNothing(t *testing.T) {
	p := newPyProject(t, newUV)
	p.compile(0, "write")
	before := p.locks()
	p.write("in/docs.in", "pagepress\nnumbase\n")

	// The docs lock has changed by the time that uv fails on a later one.
	p.write("in/core.in", "gridmath\nnowhere\n")
	wantText(t, p.compile(2, "write").stderr, "compiling locks/here/core.txt", "nowhere")
	p.wantLocks(before)

	// uv succeeds, and the rules refuse what it made.
	p.write("in/docs.in", "pagepress\n")
	p.write("in/core.in", "gridmath\n")
	p.write("in/bootstrap.in", "copybuild==1.0\npagepress\n")
	p.write(".lockcheck.yaml", "disable: [stray-entry]\nexclude: [\"locks/**\"]\n")
	wantText(t, p.compile(1, "write").stdout, "stencil 1.0 is in a closed lock")
	p.wantLocks(before)
}

func TestCredentialsComeFromVariablesAndStayHidden(t *testing.T) {
	const password = "sesame/4711"
	p := newPyProject(t, newUV)
	p.server.demand(password)
	for _, name := range []string{"requirements/lock-policy.toml", "in/app.in"} {
		p.replace(name, "http://", "http://build:${INDEX_PASSWORD}@")
	}
	wantText(t, p.compile(2, "write").stderr, "INDEX_PASSWORD, which is not set")

	p.env = append(p.env, "INDEX_PASSWORD="+password)
	p.compile(0, "write")
	wantText(t, p.read("locks/here/app.txt"), "word-list @ http://build:${INDEX_PASSWORD}@")
	python := p.environment()
	printed := []output{p.run(0, lockcheck, "lock", "install", "stack", "--python", python)}
	p.server.demand("another")
	printed = append(printed, p.compile(2, "check"), p.run(1, lockcheck, "lock", "install", "docs", "--python", python))
	for _, out := range printed {
		if text := out.stdout + out.stderr; strings.Contains(text, "sesame") {
			t.Errorf("the password is in:\n%s", text)
		}
	}
}

func TestCompilerMovesBetweenVersions(t *testing.T) {
	p := newPyProject(t, oldUV)
	p.compile(0, "write")
	before := p.locks()
	p.write("in/compiler.in", "uv=="+newUV+"\n")
	wantText(t, p.compile(2, "write").stderr, "update-compiler")
	p.uv = newUV
	wantText(t, p.compile(2, "check").stderr, "update-compiler")
	wantText(t, p.compile(2, "update-compiler").stderr, "was made by uv "+oldUV)
	p.wantLocks(before)

	p.uv = oldUV
	p.compile(0, "update-compiler")
	p.wantPins("locks/compiler.txt", "uv=="+newUV)
	p.wantPins("locks/here/app.txt", appPins)
	for _, text := range p.locks() {
		wantText(t, text, "# compiler: uv=="+newUV+"\n")
	}
	p.run(0, lockcheck, "run", "--fail-on", "unknown")
	wantText(t, p.compile(2, "check").stderr, "is uv "+oldUV)
	p.uv = newUV
	p.compile(0, "check")
}
