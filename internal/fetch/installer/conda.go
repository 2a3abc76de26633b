package installer

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var condaSources = []source{{model.BoundRegistry, "-c --channel", "CONDA_CHANNELS CONDA_CHANNEL_ALIAS", ""}}

var condaSyntax = argv.Syntax{Valued: "-n --name -p --prefix -r --root-prefix -c --channel -f --file --clone --solver --platform --subdir " +
	"--repodata-fn --revision --rc-file --log-level --channel-priority --category --ssl-verify --relocate-prefix --extra-deps " +
	"--channel-alias --lock-timeout --safety-checks --trusted-channels --cacert-path --repodata-ttl"}

// condaCommand judges the packages that conda, mamba or micromamba is given by name.
func condaCommand(c *call) {
	line := condaSyntax.Parse(c.Args)
	verb := line.Shift()
	if verb != "install" && verb != "create" || line.Has("-d --dry-run --offline --use-local") {
		return
	}
	c.lookIn(condaSources, line)
	// What is left out is a file or an address, which no solver chooses.
	specs := slices.DeleteFunc(line.Operands, func(w model.Word) bool {
		name := condaName(w.Value)
		return strings.Contains(name, "/") || argv.Set(".conda .bz2 .txt .yml .yaml .lock").Has(path.Ext(name))
	})
	c.loose(model.Conda, c.Name+" "+verb, specs, condaName, func([]string) string {
		return "list it in an environment.yml, run `conda-lock lock`, and use `conda-lock install`"
	}).Isolated = true
}

// condaName returns the package of channel::name=version.
func condaName(spec string) string {
	if _, rest, found := strings.Cut(spec, "::"); found {
		spec = rest
	}
	return spec[:strings.IndexAny(spec+" ", " =<>!~[")]
}
