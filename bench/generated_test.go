//go:build unix

package bench

import (
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A shape is the size of a generated repository.
type shape struct {
	// files counts those that lockcheck only lists, packages those of each lock, and findings
	// the unpinned images. scripts and makefiles count the callers of a library that grows with them.
	files, locks, packages, findings, scripts, makefiles int
}

// BenchmarkMonorepo lints 200,000 files with 1,000 locks, which hold 100 MB.
func BenchmarkMonorepo(b *testing.B) {
	c := generate(b, build(b), shape{files: 198_000, locks: 1000, packages: 305})
	race(b, c)
	report(b, c)
}

// BenchmarkScaling reports what ten times as much of one thing costs.
func BenchmarkScaling(b *testing.B) {
	binary := build(b)
	for _, s := range []struct {
		name         string
		small, large shape
	}{
		{"files", shape{files: 20_000, locks: 3, packages: 10}, shape{files: 200_000, locks: 3, packages: 10}},
		{"packages", shape{locks: 30, packages: 1000}, shape{locks: 30, packages: 10_000}},
		{"packages-in-giant-locks", shape{locks: 3, packages: 10_000}, shape{locks: 3, packages: 100_000}},
		{"locks", shape{locks: 300, packages: 100}, shape{locks: 3000, packages: 100}},
		{"scripts-of-a-library", shape{scripts: 300}, shape{scripts: 3000}},
		{"makefiles-of-a-library", shape{makefiles: 300}, shape{makefiles: 3000}},
		{"findings", shape{findings: 10_000}, shape{findings: 100_000}},
	} {
		b.Run(s.name, func(b *testing.B) {
			small, large := generate(b, binary, s.small), generate(b, binary, s.large)
			race(b, small, large)
			report(b, large)
			b.ReportMetric(large.medianMS()/small.medianMS(), "x-time")
			b.ReportMetric(large.peakMB/small.peakMB, "x-memory")
		})
	}
}

// BenchmarkLargeYAML checks a lock of about 40 MB.
func BenchmarkLargeYAML(b *testing.B) {
	binary := build(b)
	for name, project := range map[string]map[string]string{"pnpm": pnpmProject(0, 235_000), "pixi": pixiProject(0, 125_000)} {
		b.Run(name, func(b *testing.B) {
			c := &contender{dir: b.TempDir(), args: []string{binary, "--fail-on", "unknown"}, finished: []int{0}}
			size := 0
			for name, text := range project {
				if err := os.WriteFile(filepath.Join(c.dir, name), []byte(text), 0o666); err != nil {
					b.Fatal(err)
				}
				size += len(text)
			}
			race(b, c)
			report(b, c)
			b.ReportMetric(float64(size)/1e6, "input-MB")
		})
	}
}

// generate writes a repository, checks that lockcheck sees all of it, and returns the run on it.
func generate(b *testing.B, binary string, s shape) *contender {
	dir := b.TempDir()
	write := func(name, text string) {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			b.Fatal(err)
		}
	}
	for i := range s.files {
		write(fmt.Sprintf("projects/p%d/src/m%d/f%d.%s", i/200, i/40%5, i, []string{"ts", "rs", "py", "md"}[i%4]), "")
	}
	lockBytes := 0
	for i := range s.locks {
		for name, text := range projects[i%len(projects)](i, s.packages) {
			write(fmt.Sprintf("projects/p%d/%s", i, name), text)
			lockBytes += len(text)
		}
	}
	for i := range s.scripts {
		write(fmt.Sprintf("ci/s%d.sh", i), fmt.Sprintf(". ./ci/lib.sh\nf%d\n", i))
	}
	for i := range s.makefiles {
		write(fmt.Sprintf("m%d/Makefile", i), fmt.Sprintf("include ../lib.mk\nall: t%d\n", i))
	}
	write("ci/lib.sh", repeat(s.scripts, "", func(i int) string { return fmt.Sprintf("V%d=1\nf%[1]d() { echo $V%[1]d; }\n", i) }))
	write("lib.mk", repeat(s.makefiles, "", func(i int) string { return fmt.Sprintf("V%d = 1\nt%[1]d:\n\techo $(V%[1]d)\n", i) }))
	if s.findings > 0 {
		write("Dockerfile", repeat(s.findings, "\n", func(i int) string { return fmt.Sprintf("FROM registry.example/image%d:1", i) }))
	}
	if out, err := exec.Command("sh", "-c", `cd "$0" && git init -q && git -c core.looseCompression=0 add -A`, dir).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}

	var result struct {
		Summary struct{ Errors, Warnings, Unknown, Pinned int }
	}
	out, _ := exec.Command(binary, "--root", dir, "--format", "json").Output() // it exits 1 for findings
	err := json.Unmarshal(out, &result)
	if got := result.Summary; err != nil || got.Errors != s.findings || got.Warnings+got.Unknown > 0 || got.Pinned != s.locks*s.packages {
		b.Fatalf("%+v gave %+v: %v\n%.2000s", s, got, err, out)
	}
	b.Logf("%+v has %d MB of locks and manifests", s, lockBytes/1e6)
	return &contender{dir: dir, args: []string{binary}, finished: []int{0, 1}}
}

// Each project is a manifest and its lock, in which every package needs the next.
var projects = []func(project, packages int) map[string]string{npmProject, cargoProject, uvProject}

func repeat(n int, separator string, item func(int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, separator)
}

// release makes up the version of a package, such that some projects share it.
func release(project, i int) (name, version string) {
	return fmt.Sprint("package", i), fmt.Sprintf("1.%d.0", project%7)
}

// need formats the name of the package after i, unless i is the last.
func need(format string, i, packages int) string {
	if i+1 == packages {
		return ""
	}
	return fmt.Sprintf(format, fmt.Sprint("package", i+1))
}

func npmProject(project, packages int) map[string]string {
	const root = `{"name": "app", "dependencies": {"package0": "^1.0.0"}}`
	entries := repeat(packages, ",\n", func(i int) string {
		name, version := release(project, i)
		sum := sha512.Sum512([]byte(name + version))
		return fmt.Sprintf(`    "node_modules/%[1]s": {
      "version": "%[2]s",
      "resolved": "https://npm.example/%[1]s/-/%[1]s-%[2]s.tgz",
      "integrity": "sha512-%[3]s",
      "license": "MIT",
      "dependencies": {%[4]s}
    }`, name, version, base64.StdEncoding.EncodeToString(sum[:]), need(`"%s": "^1.0.0"`, i, packages))
	})
	return map[string]string{
		"package.json":      root,
		"package-lock.json": "{\n  \"lockfileVersion\": 3,\n  \"packages\": {\n    \"\": " + root + ",\n" + entries + "\n  }\n}\n",
	}
}

func cargoProject(project, packages int) map[string]string {
	const app = "name = \"app\"\nversion = \"0.1.0\"\n"
	entries := repeat(packages, "\n", func(i int) string {
		name, version := release(project, i)
		return fmt.Sprintf("[[package]]\nname = %q\nversion = %q\nsource = \"sparse+https://crates.example/index/\"\nchecksum = \"%x\"\n%s",
			name, version, sha256.Sum256([]byte(name+version)), need("dependencies = [\n %q,\n]\n", i, packages))
	})
	return map[string]string{
		"Cargo.toml": "[package]\n" + app + "\n[dependencies]\npackage0 = \"1\"\n",
		"Cargo.lock": "version = 4\n\n[[package]]\n" + app + "dependencies = [\"package0\"]\n\n" + entries,
	}
}

func uvProject(project, packages int) map[string]string {
	const app = "name = \"app\"\nversion = \"0.1.0\"\n"
	entries := repeat(packages, "\n", func(i int) string {
		name, version := release(project, i)
		file := func(suffix string) string {
			return fmt.Sprintf(`{ url = "https://files.example/%s-%s%s", hash = "sha256:%x" }`, name, version, suffix, sha256.Sum256([]byte(name+version+suffix)))
		}
		return fmt.Sprintf("[[package]]\nname = %q\nversion = %q\nsource = { registry = \"https://index.example/simple\" }\n%ssdist = %s\nwheels = [%s]\n",
			name, version, need("dependencies = [{ name = %q }]\n", i, packages), file(".tar.gz"), file("-py3-none-any.whl"))
	})
	return map[string]string{
		"pyproject.toml": "[project]\n" + app + "requires-python = \">=3.12\"\ndependencies = [\"package0\"]\n",
		"uv.lock": "version = 1\nrequires-python = \">=3.12\"\n\n[[package]]\n" + app + "source = { virtual = \".\" }\n" +
			"dependencies = [{ name = \"package0\" }]\n\n[package.metadata]\nrequires-dist = [{ name = \"package0\" }]\n\n" + entries,
	}
}
