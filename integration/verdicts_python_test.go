//go:build integration

package integration_test

import (
	"fmt"
	"slices"
	"testing"
)

// showModules prints the modules of the test's packages, each of which holds the version that it stands for.
const showModules = "find . -name alder.py -o -name birch.py | xargs cat"

// pythonManager describes a tool that installs a pyproject.toml. Its settings have %s for the index.
func pythonManager(t *testing.T, program, release, settings string) packageManager {
	server := newPyServer(t)
	for _, version := range []string{"1.0.0", "2.0.0"} {
		server.add("simple", pyRelease{name: "alder", version: version, origin: version}.wheel())
	}
	manifest := func(version string) map[string]string {
		return file("pyproject.toml", "[project]\nname = \"app\"\nversion = \"0.1\"\nrequires-python = \">=3.9\"\n"+
			"dependencies = [\"alder=="+version+"\"]\n"+fmt.Sprintf(settings, server.URL+"/simple"))
	}
	return packageManager{
		program: program, release: release, relock: program + " lock", lockFile: program + ".lock", show: showModules,
		locked: world{manifest("1.0.0"), []string{
			"UV_PYTHON_DOWNLOADS=never", "PDM_CHECK_UPDATE=false", "POETRY_KEYRING_ENABLED=false", "POETRY_VIRTUALENVS_IN_PROJECT=true",
			"VIRTUALENV_NO_PERIODIC_UPDATE=1", "VIRTUALENV_NO_SEED=1",
		}},
		moved: world{files: manifest("2.0.0")},
	}
}

func TestVerdictsOnUV(t *testing.T) {
	t.Parallel()
	m := pythonManager(t, "uv", uvRelease, "[[tool.uv.index]]\nurl = %q\ndefault = true")
	m.repair(t, "uv sync --no-dev", "uv run python -c pass")
	m.try(t, []trial{
		{script: "uv sync", onCI: true},
		{script: "uv sync --locked"},
		{script: "uv sync --frozen"},
		{script: "uv lock && uv sync --locked"},
		{script: "uv sync --locked", lockless: true, refusal: "uv.lock"},
		{script: "UV_LOCKED=1 uv sync"},
		{script: "UV_LOCKED=1 uv sync --no-locked"},
		{script: "UV_FROZEN=1 uv sync --no-frozen"},
		{script: "UV_FROZEN=1 uv sync --no-locked"},
		{script: "uv sync --locked --no-locked"},
		{script: "uv run true"},
		{script: "uv sync --locked || uv sync"},
		{script: "uv lock --check && uv sync"},
		{script: "uv sync --locked && uv run true"},
		{script: "uv sync --frozen && uv run true"},
		{script: "uv sync --frozen && UV_NO_PROJECT=1 uv run true"},
		{script: "UV_NO_PROJECT=1 uv sync"},
	})
}

func TestVerdictsOnPoetry(t *testing.T) {
	t.Parallel()
	pythonManager(t, "poetry", poetryRelease, "[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = \"own\"\nurl = %q").try(t, []trial{
		{script: "poetry install"},
		{script: "poetry sync"},
		{script: "poetry lock && poetry install"},
		{script: "poetry update"},
		{script: "poetry install", lockless: true},
	})
}

func TestVerdictsOnPDM(t *testing.T) {
	t.Parallel()
	m := pythonManager(t, "pdm", pdmRelease, "[tool.pdm]\ndistribution = false\n[[tool.pdm.source]]\nname = \"pypi\"\nurl = %q")
	m.repair(t, "pdm install")
	m.try(t, []trial{
		{script: "pdm install"},
		{script: "pdm install --frozen-lockfile"},
		{script: "pdm install --check"},
		{script: "pdm install --check", lockless: true, refusal: "does not exist"},
		{script: "pdm lock --check && pdm install"},
		{script: "pdm sync"},
	})
}

// With a requirements file, what moves is the index: it gives other bytes under the name that was locked.
func TestVerdictsOnRequirementsFiles(t *testing.T) {
	t.Parallel()
	server, alder := newPyServer(t), pyRelease{name: "alder", version: "1.0.0", origin: "1.0.0"}.wheel()
	birch := pyRelease{name: "birch", version: "2.0.0", origin: "2.0.0"}.wheel()
	server.add("before", alder)
	server.add("after", pyRelease{name: "alder", version: "1.0.0", origin: "2.0.0"}.wheel())
	server.add("more", alder, birch)
	index := func(name string) []string {
		return []string{"PIP_INDEX_URL=" + server.URL + "/" + name, "UV_DEFAULT_INDEX=" + server.URL + "/" + name}
	}
	m := packageManager{
		show: showModules, moved: world{env: index("after")},
		locked: world{file("requirements.txt", "alder==1.0.0 --hash=sha256:"+alder.hash()), slices.Concat(index("before"), []string{
			"PIP_TARGET=out", "PIP_DISABLE_PIP_VERSION_CHECK=1", "UV_PYTHON_DOWNLOADS=never",
		})},
	}
	withBirch := " -r requirements.txt birch --index-url " + server.URL + "/more"
	t.Run("pip", func(t *testing.T) {
		t.Parallel()
		m := m
		m.program, m.release = "pip", pipRelease
		m.try(t, []trial{
			{script: "pip install -r requirements.txt"},
			{script: "pip install --no-require-hashes -r requirements.txt"},
			{script: "pip install alder==1.0.0"},
			{script: "pip install" + withBirch, refusal: "--require-hashes mode"},
			{script: "pip install --no-require-hashes" + withBirch},
			{script: "PIP_NO_REQUIRE_HASHES=1 pip install" + withBirch},
			{script: "PIP_REQUIRE_HASHES=1 pip install --no-require-hashes" + withBirch, refusal: "require-hashes"},
		})
	})
	t.Run("uv", func(t *testing.T) {
		t.Parallel()
		m, withBirch := m, " -r requirements.txt birch --default-index "+server.URL+"/more"
		m.program, m.release = "uv", uvRelease
		const install = "uv pip install --target out"
		m.try(t, []trial{
			{script: install + " -r requirements.txt"},
			{script: install + " --no-verify-hashes -r requirements.txt"},
			{script: install + " --no-verify-hashes --require-hashes -r requirements.txt"},
			{script: "UV_NO_VERIFY_HASHES=1 " + install + " -r requirements.txt"},
			{script: install + " -r requirements.txt", files: file("uv.toml", "[pip]\nverify-hashes = false")},
			{script: install + " --verify-hashes -r requirements.txt", files: file("uv.toml", "[pip]\nverify-hashes = false")},
			{script: install + withBirch},
			{script: install + withBirch, files: file("pyproject.toml", "[tool.uv.pip]\nrequire-hashes = true"), refusal: "--require-hashes"},
		})
	})
}
