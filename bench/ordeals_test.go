//go:build unix

package bench

import (
	"fmt"
	"strings"
)

const (
	million  = 1_000_000
	tooDeep  = `limit of (about )?1000 levels|deeper than 10000 levels`
	tooLarge = `limit (is|of) \d+ MiB`
	workflow = ".github/workflows/test.yml"
	job      = "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n"
)

// ordeals has every input that is meant to exhaust time, memory or the stack.
func ordeals() []ordeal {
	var all []ordeal
	add := func(more ...ordeal) { all = append(all, more...) }

	for _, name := range []string{
		".lockcheck.yaml", workflow, "action.yml", ".github/workflows/actions.lock", ".gitlab-ci.yml", ".pre-commit-config.yaml",
		"cloudbuild.yaml", "compose.yaml", "kustomization.yaml", "pod.yaml", "pnpm-lock.yaml", "yarn.lock", "pixi.lock",
		"conda-lock.yml", "environment.yml",
	} {
		add(single("aliases", name, 30, 30, "aliases expand to more than the limit", aliasBomb))
	}

	for _, n := range []struct{ kind, name, before, opening, middle, closing, after, want string }{
		{"lists", "package-lock.json", "", "[", "", "]", "", tooDeep},
		{"maps", "composer.lock", "", `{"a":`, "1", "}", "", tooDeep},
		{"lists", ".lockcheck-baseline.json", "", "[", "", "]", "", tooDeep},
		{"lists", "bun.lock", "", "[", "", "]", "", tooDeep},
		{"lists", ".devcontainer.json", "// a comment\n", "[", "", "]", "", tooDeep},
		{"outputs", "a.ipynb", `{"nbformat": 4, "cells": [{"outputs": `, "[", "", "]", "}]}", tooDeep},
		{"flow", "pnpm-lock.yaml", "a: ", "[", "", "]", "", tooDeep},
		{"block", "compose.yaml", "services:\n", "- ", "image", "", "", tooDeep},
		{"flow", ".lockcheck.yaml", "exclude: ", "[", "", "]", "", tooDeep},
		{"elements", "pom.xml", "", "<project>", "", "</project>", "", tooDeep},
		{"blocks", "build.gradle", "", "a{", "", "}", "", tooDeep},
		{"lists", "Cargo.lock", "a = ", "[", "", "]", "", tooDeep},
		{"tables", "uv.lock", "a = ", "{a=", "1", "}", "", tooDeep},
		{"keys", "pyproject.toml", "[", "a.", "a", "", "]", tooDeep},
		{"lists", "atom.lock", "a = ", "[", "", "]", "", tooDeep},
		{"lists", "requirements/lock-policy.toml", "a = ", "[", "", "]", "", tooDeep},
		{"keys", "requirements/lock-policy.toml", "", "a.", "a = 1", "", "", tooDeep},
		{"substitutions", "build.sh", "echo ", "$(", "true", ")", "", tooDeep},
		{"subshells", "build.sh", "", "( ", "true", " )", "", tooDeep},
		{"groups", "build.sh", "", "{ ", "true", "; }", "", tooDeep},
		{"defaults", "build.sh", "echo ", "${A:-", "a", "}", "", tooDeep},
		{"references", "Makefile", "all:\n\tpip install ", "$(", "A", ")", "", tooDeep},
		{"defaults", "Dockerfile", "FROM ", "${A:-", "a", "}", "", "limit"},
		{"defaults", "compose.yaml", "services:\n  a:\n    image: ", "${A:-", "a", "}", "", "limit"},
		{"lists", "main.tf", "required_providers = ", "[", "", "]", "", tooDeep},
		{"sets", "flake.nix", "{ inputs = ", "{a=", "1", ";}", "; }", tooDeep},
		{"strings", "flake.nix", "{ description = ", `"${`, "a", `}"`, "; }", tooDeep},
		{"markers", "requirements.txt", "alder==1 ; ", "(", `os_name == "nt"`, ")", "", "limit"},
		{"expressions", workflow, job + "    container: ${{ ", "(", "'a'", ")", " }}", "unknown"},
	} {
		add(single("deep-"+n.kind, n.name, 20_000, million, n.want+"|limit of .* values|"+tooLarge, func(depth int) string {
			return n.before + strings.Repeat(n.opening, depth) + n.middle + strings.Repeat(n.closing, depth) + n.after + "\n"
		}))
	}

	for _, name := range []string{
		"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "Cargo.lock", "atom.lock", "requirements.txt", "go.sum", "a.ipynb",
		"pom.xml", "a.csproj", "build.gradle", "Dockerfile", "Makefile", "SHA256SUMS", ".lockcheck.yaml", ".lockcheck-baseline.json",
	} {
		add(ordeal{name: "gigabyte/" + name, want: place(name) + ".*" + tooLarge, build: func(r repository, _ int) { r.sparse(name, 1<<30) }})
	}
	add(ordeal{name: "gigabyte/half-of-a.ipynb", small: 1 << 20, large: 500 << 20, want: `a\.ipynb:.*NUL`,
		build: func(r repository, size int) { r.sparse("a.ipynb", int64(size)) }})

	// Each line has 50 MB at its large size.
	for _, l := range []struct{ kind, name, before, item, after, want string }{
		{"string", "package-lock.json", `{"lockfileVersion": 3, "packages": {"": {}}, "name": "`, "a", `"}`, ""},
		{"open-string", "package-lock.json", `{"name": "`, "a", "", "invalid JSON"},
		{"name", "package-lock.json", `{"lockfileVersion": 3, "packages": {"node_modules/a": {"version": "`, "a", `"}}}`, "a…a"},
		{"values", "package-lock.json", `{"a": [`, "0,", "0]}", "limit of .* values"},
		{"open-values", "composer.lock", `{"a": [`, "{},", "", "limit of .* values"},
		{"values", "bun.lock", `{"a": [`, "0,", "0]}", "limit of .* values"},
		{"elements", "pom.xml", "<project>", "<a/>", "</project>", "limit of .* values"},
		{"string", "pom.xml", "<project><name>", "a", "</name></project>", ""},
		{"values", "Cargo.lock", "a = [", "0,", "0]", "limit of .* values"},
		{"keys", "Cargo.lock", "", "a.", "a = 1", "limit of .* values"},
		{"outputs", "a.ipynb", `{"nbformat": 4, "cells": [{"outputs": [`, "0,", "", "invalid JSON|limit of .* values"},
	} {
		small := 10_000
		if strings.HasPrefix(l.want, "limit") {
			small = 4_100_000
		}
		add(single("line-of-"+l.kind, l.name, small, 50*million/len(l.item), l.want, func(n int) string {
			return l.before + strings.Repeat(l.item, n) + l.after
		}))
	}
	add(single("line-of-values", "pnpm-lock.yaml", 2_100_000, 8*million, "limit of .* values", func(n int) string {
		return "a: [" + strings.Repeat("0,", n) + "0]"
	}))

	add(
		single("conjunctions", "build.sh", 160_000, 600_000, tooDeep, func(n int) string { return strings.Repeat("a&&", n) + "a\n" }),
		single("lone-cr", "build.sh", 1, 1, "end in CR", func(int) string { return "# a comment\rnpm install\r" }),
		single("lone-cr", "Makefile", 1, 1, "end in CR", func(int) string { return "all:\r\tnpm install\r" }),
		doubling("build.sh", "A=ab\n", "A=$A$A\n", "docker run $A\n", "limit"),
		doubling("Makefile", "A := ab\n", "A := $(A)$(A)\n", "all:\n\tdocker run $(A)\n", "limit"),
		doubling("Dockerfile", "ARG A=ab\n", "ARG A=$A$A\n", "FROM $A\n", "limit"),
		doubling("env.Dockerfile", "FROM scratch\nENV A=ab\n", "ENV A=$A$A\n", "RUN pip install $A\n", "unknown"),
		single("doubling-lazily", "Makefile", 64, 900, "limit", func(n int) string {
			return "A0 = ab\n" + repeat(n, "", func(i int) string { return fmt.Sprintf("A%d = $(A%d)$(A%[2]d)\n", i+1, i) }) +
				fmt.Sprintf("all:\n\tdocker run $(A%d)\n", n)
		}),
		single("doubling-calls", "build.sh", 64, 900, "limit", func(n int) string {
			return "f0() { npm ci; }\n" + repeat(n, "", func(i int) string { return fmt.Sprintf("f%d() { f%d a; f%[2]d b; }\n", i+1, i) }) +
				fmt.Sprintf("f%d\n", n)
		}),
		ordeal{name: "include-cycle", small: 3, large: 1000, want: "requirements.*in a cycle", build: func(r repository, n int) {
			for i := range n {
				r.write(fmt.Sprintf("requirements-%d.txt", i), fmt.Sprintf("-r requirements-%d.txt\n", (i+1)%n))
			}
		}},
	)

	for _, inGit := range []bool{false, true} {
		for _, o := range []ordeal{
			{name: "link-loop", want: "Cargo.lock.*loops", build: func(r repository, _ int) { r.link("Cargo.lock", "other"); r.link("other", "Cargo.lock") }},
			{name: "directory-loop", build: func(r repository, _ int) { r.link("loop", ".") }},
			{name: "link-out", want: "uv.lock.*out of the root", build: func(r repository, _ int) { r.link("uv.lock", "..") }},
			{name: "fifo", want: "yarn.lock.*not a regular file", build: func(r repository, _ int) {
				r.write("yarn.lock", "")
				r.track() // git lists no FIFO, unless it has taken the place of a file
				r.fifo("yarn.lock")
			}},
			{name: "link-to-fifo", want: "yarn.lock.*not a regular file", build: func(r repository, _ int) { r.fifo("pipe"); r.link("yarn.lock", "pipe") }},
			{name: "fifo-as-settings", want: `\.lockcheck\.yaml.*not a regular file`, stops: true, build: func(r repository, _ int) { r.fifo(".lockcheck.yaml") }},
		} {
			if o.inGit = inGit; inGit {
				o.name += "-in-git"
			}
			add(o)
		}
	}

	for _, chain := range []struct {
		name    string
		project func(project, packages int) map[string]string
	}{
		{"npm", npmProject}, {"pnpm", pnpmProject}, {"yarn", yarnProject}, {"cargo", cargoProject}, {"uv", uvProject},
		{"poetry", poetryProject}, {"bundler", bundlerProject}, {"ion", ionProject},
	} {
		add(ordeal{name: "chain/" + chain.name, small: 1000, large: 100_000, want: `(?m)^1 error, 0 warnings, 0 unknown\n.*: 10+ pinned`,
			format: "text", build: func(r repository, n int) {
				for name, text := range chain.project(0, n) {
					r.write(name, text)
				}
			}})
	}

	images := func(line string) func(repository, int) {
		return func(r repository, n int) {
			r.write("compose.yaml", "services:\n"+repeat(n, "", func(i int) string { return fmt.Sprintf(line, i) }))
		}
	}
	for _, format := range []string{"text", "line", "json", "sarif", "github", "gitlab"} {
		add(ordeal{name: "findings/" + format, small: 1000, large: 100_000, format: format, verbose: true, want: "image999:1",
			build: images("  s%d: {image: 'image%[1]d:1'}\n")})
	}
	add(
		ordeal{name: "findings/on-one-line", small: 1000, large: 100_000, format: "text", verbose: true, want: "image999:1", build: func(r repository, n int) {
			r.write("compose.yaml", "services: {"+repeat(n, ", ", func(i int) string { return fmt.Sprintf("é%d: {image: 'image%[1]d:1'}", i) })+"}")
		}},
		ordeal{name: "ignores/used", small: 1000, large: 100_000, format: "json", want: `"ignored": 1000`,
			build: images("  s%d: {image: 'image%[1]d:1'} # lockcheck:ignore tag-plus-digest ours\n")},
		ordeal{name: "ignores/unused", small: 1000, large: 100_000, format: "line", want: "unused-ignore",
			build: images("  s%d: {image: 'image%[1]d:1'} # lockcheck:ignore hook-pin ours\n")},
	)
	return all
}

// single is an ordeal of one file, about which the report must say something unless want is empty.
func single(kind, name string, small, large int, want string, text func(size int) string) ordeal {
	if want != "" {
		want = place(name) + ".*(" + want + ")"
	}
	return ordeal{
		name: kind + "/" + name, small: small, large: large, want: want,
		build: func(r repository, size int) { r.write(name, text(size)) },
	}
}

func doubling(name, before, step, after, want string) ordeal {
	return single("doubling", name, 64, 10_000, want, func(n int) string { return before + strings.Repeat(step, n) + after })
}

// aliasBomb has the words by which each kind of YAML is recognised.
func aliasBomb(levels int) string {
	return "__metadata:\n  version: 8\napiVersion: v1\nkind: Pod\nimage: a\ncontainers: []\nruns: {}\nservices: {}\ndependencies: []\na0: &a0 [a]\n" +
		repeat(levels, "", func(i int) string { return fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i) })
}
