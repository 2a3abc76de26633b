//go:build integration

package integration_test

import (
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
)

// repair has pin make each script enforce its lock. The real tool must then install the lock, and stop if the manifest has changed.
func (m packageManager) repair(t *testing.T, scripts ...string) {
	s := m.project(t, m.locked)
	if out, err := m.shell(s, m.relock); err != nil {
		t.Fatalf("%s: %v\n%s", m.relock, err, out)
	}
	lock := map[string]string{m.lockFile: s.read(m.lockFile)}
	for _, script := range scripts {
		const head = "FROM scratch\nWORKDIR /app\nCOPY . .\nRUN "
		s := m.project(t, m.locked, world{files: m.declared}, world{files: lock}, world{files: file("Dockerfile", head+script)})
		s.run(0, lockcheck, "pin", "--offline", "--only", "locked-install")
		repaired := trial{script: strings.TrimPrefix(s.read("Dockerfile"), head), files: lock}
		if got, said := m.install(t, repaired, world{}); !strings.Contains(got, "1.0.0") {
			t.Errorf("%s installs nothing from a sound lock:\n%s", repaired.script, said)
		}
		if got, said := m.install(t, repaired, m.moved); strings.Contains(got, "2.0.0") {
			t.Errorf("%s leaves the lock:\n%s", repaired.script, said)
		}
	}
}

func TestRepairedInstallsKeepToTheirLocks(t *testing.T) {
	t.Parallel()
	nodeManager(t, npmRelease12, "package-lock.json").repair(t, "npm install", "npm --no-audit i --omit dev --legacy-peer-deps --no-save")
	nodeManager(t, yarnRelease1, "yarn.lock").repair(t, "yarn", "yarn --cwd .", "yarn install --production")
	nodeManager(t, yarnRelease4, "yarn.lock").repair(t, "yarn", "yarn --cwd .", "yarn install --no-immutable")
	nodeManager(t, pnpmRelease10, "pnpm-lock.yaml").repair(t, "pnpm i --prod", "pnpm install --no-frozen-lockfile")
	nodeManager(t, bunRelease, "bun.lock").repair(t, "bun install")
}

// However a command is written, pin changes its verb or adds its option, and bash and make see nothing else change.
func TestPinKeepsQuotingCommentsAndLayout(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(5, 6))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	const steps = "on: push\njobs:\n  a:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: "
	holders := []struct {
		path string
		// write returns the file that holds a script. It takes no line break unless multiline.
		write     func(script string) string
		multiline bool
	}{
		{"Dockerfile", func(s string) string { return "FROM scratch\r\nCOPY . .\r\n# npm install\r\nRUN " + s + "\r\n" }, true},
		{"Dockerfile", func(s string) string { return "FROM scratch\nCOPY . .\nRUN <<EOF\n" + s + " # a note\nEOF\n" }, true},
		{".github/workflows/a.yml", func(s string) string {
			return steps + "|  # a note\n          " + strings.ReplaceAll(s, "\n", "\n          ") + "\n"
		}, true},
		{".github/workflows/a.yml", func(s string) string { return steps + "'" + strings.ReplaceAll(s, "'", "''") + "'  # a note\n" }, false},
		{".github/workflows/a.yml", func(s string) string { return steps + strconv.Quote(s) + "\n" }, false},
		{".devcontainer.json", func(s string) string { return "{ // a note\n\t\"postCreateCommand\" : " + strconv.Quote(s) + ",\n}" }, false},
		{"Makefile", func(s string) string { return "# npm install\nall:\n\t@" + strings.ReplaceAll(s, "$", "$$") + "\n" }, true},
	}
	for round := range 70 {
		holder, gap := holders[round%len(holders)], pick(" ", "   ")
		if holder.multiline {
			gap = pick(gap, " \\\n  ")
		}
		before, words := pick("", "true && ", "A='b c' ", "echo 'npm install' >/dev/null; "), pick("", " --cache='a b'", " --cache=$HOME", ` --cache="#"`)
		marked := before + pick("npm"+gap+"‹install›«ci»", "npm"+gap+"‹i›«ci»", "bun"+gap+"install« --frozen-lockfile»") + words + pick("", " 2>&1", "; true")
		old, want := without(marked, "«", "»"), without(marked, "‹", "›")

		s := newSandbox(t)
		s.env = append(s.env, "MAKEFLAGS=", "MAKELEVEL=", "HOME=home")
		s.write("package.json", `{"name": "app"}`)
		s.write("package-lock.json", `{"name": "app", "lockfileVersion": 3, "packages": {"": {"name": "app"}}}`)
		s.write("bun.lock", `{"lockfileVersion": 1, "workspaces": {"": {"name": "app"}}, "packages": {}}`)
		s.write(".gitlab-ci.yml", "a:\n  script: [make]\n")
		s.write(holder.path, holder.write(old))
		s.run(0, lockcheck, "pin", "--offline", "--only", "locked-install")
		if got := s.read(holder.path); got != holder.write(want) {
			t.Fatalf("got\n%s\nwant\n%s", got, holder.write(want))
		}

		for _, tool := range []string{"npm", "bun"} {
			s.write("bin/"+tool, "#!/bin/sh\nprintf '<%s>' \"$@\"\n")
			must(t, os.Chmod(s.path("bin/"+tool), 0o777))
		}
		printed := func(script string) string { return s.run(0, "bash", "-c", "PATH=bin:$PATH; "+script).stdout }
		if holder.path == "Makefile" {
			want = "make"
		}
		verb := map[bool]string{true: "<ci>", false: "<install><--frozen-lockfile>"}[strings.Contains(marked, "«ci»")]
		if _, rest, _ := strings.Cut(printed(old), ">"); printed(want) != verb+rest {
			t.Fatalf("%s\nprints %s, want %s", s.read(holder.path), printed(want), verb+rest)
		}
	}
}
