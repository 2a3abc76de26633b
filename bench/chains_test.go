//go:build unix

package bench

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
)

const packageJSON = `{"name": "app", "dependencies": {"package0": "1.0.0"}}`

func integrity(i int) string {
	return "sha256-" + base64.StdEncoding.EncodeToString(checksum(i))
}

func checksum(i int) []byte {
	sum := sha256.Sum256(fmt.Append(nil, i))
	return sum[:]
}

func pnpmProject(_, packages int) map[string]string {
	const importers = "importers:\n  .:\n    dependencies:\n      package0: {specifier: 1.0.0, version: 1.0.0}\n"
	entries := repeat(packages, "", func(i int) string {
		return fmt.Sprintf("  package%d@1.0.0:\n    resolution: {integrity: %s}\n", i, integrity(i))
	})
	snapshots := repeat(packages, "", func(i int) string {
		return fmt.Sprintf("  package%d@1.0.0:\n    dependencies: {%s}\n", i, need("%s: 1.0.0", i, packages))
	})
	return map[string]string{
		"package.json":   packageJSON,
		"pnpm-lock.yaml": "lockfileVersion: '9.0'\n" + importers + "packages:\n" + entries + "snapshots:\n" + snapshots,
	}
}

func pixiProject(_, packages int) map[string]string {
	file := func(i int) string {
		return fmt.Sprintf("conda: https://conda.example/main/linux-64/package%d-1.0-h0_0.conda\n", i)
	}
	used := repeat(packages, "", func(i int) string { return "      - " + file(i) })
	entries := repeat(packages, "", func(i int) string {
		return fmt.Sprintf("- %s  sha256: %x\n%s  license: MIT\n  size: 1000\n  timestamp: 1700000000000\n", file(i), checksum(i), need("  depends:\n  - %s\n", i, packages))
	})
	const environments = "environments:\n  default:\n    channels:\n    - url: https://conda.example/main/\n    packages:\n      linux-64:\n"
	return map[string]string{
		"pixi.toml": "[workspace]\nchannels = [\"https://conda.example/main\"]\nplatforms = [\"linux-64\"]\n[dependencies]\npackage0 = \"*\"\n",
		"pixi.lock": "version: 6\n" + environments + used + "packages:\n" + entries,
	}
}

func yarnProject(_, packages int) map[string]string {
	entries := repeat(packages, "\n", func(i int) string {
		return fmt.Sprintf("package%d@1.0.0:\n  version \"1.0.0\"\n  resolved \"https://npm.example/package%[1]d/-/package%[1]d-1.0.0.tgz\"\n  integrity %s\n%s",
			i, integrity(i), need("  dependencies:\n    %s \"1.0.0\"\n", i, packages))
	})
	return map[string]string{"package.json": packageJSON, "yarn.lock": "# yarn lockfile v1\n\n" + entries}
}

func poetryProject(_, packages int) map[string]string {
	entries := repeat(packages, "\n", func(i int) string {
		return fmt.Sprintf("[[package]]\nname = \"package%d\"\nversion = \"1.0\"\nfiles = [{file = \"package%[1]d-1.0.tar.gz\", hash = \"sha256:%x\"}]\n%s",
			i, checksum(i), need("[package.dependencies]\n%s = \"*\"\n", i, packages))
	})
	return map[string]string{"poetry.lock": entries + "\n[metadata]\nlock-version = \"2.1\"\npython-versions = \"*\"\n"}
}

func bundlerProject(_, packages int) map[string]string {
	specs := repeat(packages, "", func(i int) string { return fmt.Sprintf("    package%d (1.0)\n%s", i, need("      %s\n", i, packages)) })
	sums := repeat(packages, "", func(i int) string { return fmt.Sprintf("  package%d (1.0) sha256=%x\n", i, checksum(i)) })
	return map[string]string{
		"Gemfile":      "source \"https://gems.example\"\ngem \"package0\"\n",
		"Gemfile.lock": "GEM\n  remote: https://gems.example/\n  specs:\n" + specs + "\nPLATFORMS\n  ruby\n\nDEPENDENCIES\n  package0\n\nCHECKSUMS\n" + sums,
	}
}

// ionProject pads its names, since the canonical order is that of their bytes.
func ionProject(_, packages int) map[string]string {
	digest := func(i int) string { return "sha256:" + base64.RawURLEncoding.EncodeToString(checksum(i)) }
	set := fmt.Sprintf("[sets.tools]\nanchor = %q\ncharter_head = %[1]q\nmirrors = [\"::\"]\nsnapshot = \"sha1:%x\"\n", digest(-1), checksum(-1)[:20])
	entries := repeat(packages, "\n", func(i int) string {
		requires := ""
		if i+1 < packages {
			requires = fmt.Sprintf(`"tools.package%06d"`, i+1)
		}
		return fmt.Sprintf("[deps.tools.package%06d]\npublish = %q\nrequires = [%s]\nversion = \"1.0.0\"\n", i, digest(i), requires)
	})
	return map[string]string{"atom.lock": "schema = 2\n\n" + set + "\n" + entries + "\n[fetch]\n"}
}
