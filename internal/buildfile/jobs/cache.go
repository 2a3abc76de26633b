package jobs

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// CachedEcosystem tells from the paths that a cache stores whose packages it holds.
func CachedEcosystem(paths string) model.Ecosystem {
	for _, part := range strings.FieldsFunc(strings.ToLower(paths), func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch part {
		case "pip", "uv", "venv", "virtualenvs", "pypoetry", "pipenv", "pdm", "pythonlocation":
			return model.PyPI
		case "npm", "modules", "yarn", "pnpm", "bun":
			return model.NPM
		case "bundle":
			return model.RubyGems
		case "composer":
			return model.Composer
		}
	}
	return ""
}
