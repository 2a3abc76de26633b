package pytool

import (
	"os"
	"runtime"
	"slices"
	"strings"
)

// essentials are the variables without which a program cannot start, or cannot reach an index.
var essentials = []string{
	"PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "PYENV_ROOT", "PYENV_VERSION", "NETRC",
	"SYSTEMROOT", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "PATHEXT", "COMSPEC", "TEMP", "TMP",
	"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR", "SSL_CLIENT_CERT",
}

// BareEnv returns only the essential variables. It is for uv, which obeys many besides UV_*.
func BareEnv() []string {
	return keepEnv(func(name string) bool { return slices.Contains(essentials, name) })
}

// PipEnv returns the environment without anything that configures pip or pip-audit. The rest stays,
// since a package that is built from source may need it.
func PipEnv() []string {
	env := keepEnv(func(name string) bool { return !strings.HasPrefix(name, "PIP_") && !strings.HasPrefix(name, "PYTHON") })
	// Only this very path makes pip read no configuration file at all.
	null := os.DevNull
	if runtime.GOOS == "windows" {
		null = "nul" // as Python spells it
	}
	return append(env, "PIP_CONFIG_FILE="+null)
}

func keepEnv(keep func(upperName string) bool) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !keep(strings.ToUpper(name))
	})
}
