//go:build integration

package integration_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// nodeManager describes a JavaScript tool, whose release is named PROGRAM-VERSION.
func nodeManager(t *testing.T, release, lockFile string) packageManager {
	registry := newNPMRegistry(t, npmRelease{Name: "alder", Version: "1.0.0"}, npmRelease{Name: "alder", Version: "2.0.0"})
	program, version, _ := strings.Cut(release, "-")
	manifest := func(alder, more string) map[string]string {
		return map[string]string{"package.json": fmt.Sprintf(`{"name": "app", "dependencies": {"alder": %q}%s}`, alder, more)}
	}
	return packageManager{
		program: program, release: release, locked: world{manifest("1.0.0", ""), nodeEnv(release, registry)}, moved: world{files: manifest("2.0.0", "")},
		relock: program + " install", lockFile: lockFile, show: "cat node_modules/alder/package.json",
		declared: manifest("1.0.0", fmt.Sprintf(`, "packageManager": "%s@%s"`, program, version)),
	}
}

// nodeEnv points a JavaScript tool at a registry.
func nodeEnv(release, registry string) []string {
	env := []string{"npm_config_registry=" + registry, "pnpm_config_registry=" + registry, "npm_config_update_notifier=false", "npm_config_audit=false"}
	switch release {
	case yarnRelease1:
		env = append(env, "YARN_REGISTRY="+registry, "YARN_DISABLE_SELF_UPDATE_CHECK=true")
	case yarnRelease4:
		env = append(env, "YARN_NPM_REGISTRY_SERVER="+registry, "YARN_UNSAFE_HTTP_WHITELIST=127.0.0.1", "YARN_NODE_LINKER=node-modules", "YARN_ENABLE_TELEMETRY=0")
	}
	return env
}

func file(name, content string) map[string]string { return map[string]string{name: content + "\n"} }

func TestVerdictsOnNPM(t *testing.T) {
	t.Parallel()
	nodeManager(t, npmRelease12, "package-lock.json").try(t, []trial{
		{script: "npm ci"},
		{script: "npm ci --no-package-lock"},
		{script: "npm ci", lockless: true, refusal: "can only install with an existing"},
		{script: "npm install", onCI: true},
		{script: "npm ci && npm install --omit dev"},
		{script: "npm ci || npm install"},
		{script: "npm ci || true; npm install"},
		{script: "if ! npm ci; then npm install; fi"},
		{script: "npm isntall"},
		{script: "npm ic"},
		{script: "npm update"},
		{script: "npm install --package-lock-only && npm ci"},
		{script: "if [ -f yarn.lock ]; then npm install; else npm ci; fi"},
	})
}

func TestVerdictsOnPNPM(t *testing.T) {
	t.Parallel()
	const workspace = "pnpm-workspace.yaml"
	trials := []trial{
		{script: "pnpm install"},
		{script: "pnpm install", onCI: true},
		{script: "pnpm install", onCI: true, files: file(workspace, "frozenLockfile: false")},
		{script: "pnpm install", onCI: true, files: file(workspace, "preferFrozenLockfile: false")},
		{script: "pnpm install", onCI: true, files: file(workspace, "lockfile: false")},
		{script: "pnpm install", onCI: true, files: file(".npmrc", "frozen-lockfile=false")},
		{script: "pnpm install", files: file(workspace, "frozenLockfile: true")},
		{script: "pnpm install", files: file(".npmrc", "frozen-lockfile=true")},
		{script: "pnpm install", files: map[string]string{".npmrc": "frozen-lockfile=true\n", workspace: "frozenLockfile: false\n"}},
		{script: "pnpm install --frozen-lockfile"},
		{script: "pnpm install --frozen-lockfile", lockless: true, refusal: "NO_LOCKFILE"},
		{script: "CI=true pnpm install", lockless: true},
		{script: "pnpm install --frozen-lockfile --no-frozen-lockfile"},
		{script: "pnpm install --no-frozen-lockfile --frozen-lockfile"},
		{script: "pnpm install --no-lockfile", onCI: true},
		{script: "pnpm install --no-prefer-frozen-lockfile", onCI: true},
		{script: "pnpm install --prefer-frozen-lockfile", onCI: true},
		{script: "pnpm install --fix-lockfile", onCI: true},
		{script: "pnpm install --force", onCI: true},
		{script: "pnpm install --config.frozen-lockfile=false", onCI: true},
		{script: "pnpm install --config.frozen-lockfile=true"},
		{script: "npm_config_frozen_lockfile=true pnpm install"},
		{script: "PNPM_CONFIG_FROZEN_LOCKFILE=true pnpm install"},
		{script: "pnpm_config_frozen_lockfile=false pnpm install", onCI: true},
		{script: "npm_config_frozen_lockfile=true pnpm_config_frozen_lockfile=true pnpm install", files: file(workspace, "frozenLockfile: false")},
		{script: "pnpm config set --location project frozen-lockfile true && pnpm install"},
		{script: "CI=false pnpm install", onCI: true},
		{script: "pnpm fetch && pnpm install --offline"},
		{script: "pnpm fetch && pnpm install"},
		{script: "pnpm update"},
		{script: "pnpm install --lockfile-only && pnpm install --frozen-lockfile"},
		{script: "rm pnpm-lock.yaml && pnpm install", onCI: true},
		{script: "pnpm install --frozen-lockfile && pnpm install --prod"},
	}
	for _, release := range []string{pnpmRelease10, pnpmRelease12} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			own := slices.Clone(trials)
			if release == pnpmRelease12 { // which installs before it runs a command
				own = append(own, trial{script: "pnpm exec true"}, trial{script: "CI=true pnpm exec true"})
			}
			nodeManager(t, release, "pnpm-lock.yaml").try(t, own)
		})
	}
}

func TestVerdictsOnYarn(t *testing.T) {
	t.Parallel()
	both := []trial{
		{script: "yarn"},
		{script: "yarn install", onCI: true},
		{script: "yarn install --immutable"},
		{script: "yarn install --frozen-lockfile"},
		{script: "YARN_ENABLE_IMMUTABLE_INSTALLS=1 yarn install"},
		{script: "yarn install", files: file(".yarnrc.yml", "enableImmutableInstalls: true")},
		{script: "yarn install", files: file(".yarnrc", "--install.frozen-lockfile true")},
	}
	t.Run(yarnRelease1, func(t *testing.T) {
		t.Parallel()
		nodeManager(t, yarnRelease1, "yarn.lock").try(t, slices.Concat(both, []trial{
			{script: "yarn install --frozen-lockfile", lockless: true},
			{script: "yarn install --frozen-lockfile --no-lockfile"},
			{script: "yarn install --frozen-lockfile --force"},
			{script: "yarn install --frozen-lockfile --check-files"},
			{script: "yarn add --frozen-lockfile alder@2.0.0"},
			{script: "yarn install --pure-lockfile"},
			{script: "yarn install", files: file(".yarnrc", "frozen-lockfile true")},
			{script: "yarn install", files: file(".yarnrc", "--frozen-lockfile true")},
			{script: "yarn install", files: file(".yarnrc", "--add.frozen-lockfile true")},
			{script: "yarn install --no-default-rc", files: file(".yarnrc", "--frozen-lockfile true")},
			{script: "YARN_FROZEN_LOCKFILE=true yarn install"},
		}))
	})
	t.Run(yarnRelease4, func(t *testing.T) {
		t.Parallel()
		off := file(".yarnrc.yml", "enableImmutableInstalls: false")
		nodeManager(t, yarnRelease4, "yarn.lock").try(t, slices.Concat(both, []trial{
			{script: "yarn install", onCI: true, files: off},
			{script: "yarn install --immutable", files: off},
			{script: "YARN_ENABLE_IMMUTABLE_INSTALLS=true yarn install", files: off},
			{script: "YARN_ENABLE_IMMUTABLE_INSTALLS=false yarn install", onCI: true},
			{script: "yarn config set enableImmutableInstalls false && yarn install", onCI: true},
			{script: "yarn install --no-immutable", onCI: true},
			{script: "yarn add alder@2.0.0", onCI: true},
			{script: "CI=true yarn install", lockless: true, refusal: "lockfile would have been"},
			{script: "yarn workspaces focus --production", onCI: true},
			{script: "yarn install --immutable && yarn workspaces focus --production"},
		}))
	})
}

func TestVerdictsOnBun(t *testing.T) {
	t.Parallel()
	nodeManager(t, bunRelease, "bun.lock").try(t, []trial{
		{script: "bun install", onCI: true},
		{script: "bun ci"},
		{script: "bun ci", lockless: true},
		{script: "bun install --frozen-lockfile"},
		{script: "bun install --frozen-lockfile", lockless: true},
		{script: "bun install -p"},
		{script: "bun install --production"},
		{script: "bun install --prod"},
		{script: "bun install --no-save"},
		{script: "bun install", files: file("bunfig.toml", "[install]\nfrozenLockfile = true")},
		{script: "bun install", files: file("bunfig.toml", "[install]\nproduction = true")},
		{script: "bun install", files: file("bunfig.toml", "[test]\nfrozenLockfile = true")},
		{script: "bun install --frozen-lockfile", files: file("bunfig.toml", "[install]\nfrozenLockfile = false")},
	})
}
