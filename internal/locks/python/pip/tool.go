package pip

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/version"
)

// Ecosystem is that of every Python tool.
var Ecosystem = &locks.Ecosystem{
	Name: model.PyPI, Versions: version.PEP440,
	PublicHosts: []string{"pypi.org"},
}

// Tool describes pip. It names no files, as only their content, and the commands that are given
// them, tell its locks from its manifests.
var Tool = locks.Tool{Name: "pip", Ecosystem: Ecosystem, CacheWords: []string{"pip", "venv", "virtualenvs", "pythonlocation"}}
