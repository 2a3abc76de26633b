package installer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/conda/condalock"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var condaSources = []source{{model.BoundRegistry, "-c --channel", "CONDA_CHANNELS CONDA_CHANNEL_ALIAS", ""}}

var condaSyntax = argv.Syntax{Valued: "-n --name -p --prefix -r --root-prefix -c --channel -f --file --clone --solver --platform --subdir " +
	"--repodata-fn --revision --rc-file --log-level --channel-priority --category --ssl-verify --relocate-prefix --extra-deps " +
	"--channel-alias --lock-timeout --safety-checks --trusted-channels --cacert-path --repodata-ttl"}

var condaLockSyntax = argv.Syntax{Valued: "-n --name -p --prefix --conda --auth --auth-file --log-level -e --extras -E -f --file --lockfile"}

const condaLockHelp = "run `conda-lock lock`, and use `conda-lock install`"

// condaCommand judges the packages and files that conda, mamba or micromamba is given.
func condaCommand(c *call) {
	line := condaSyntax.Parse(c.Args)
	verb, files := line.Shift(), line.Values("-f --file")
	if verb == "env" {
		if verb += " " + line.Shift(); len(files) == 0 && c.Name != "micromamba" {
			files, line.Operands = []model.Word{{Text: model.Text{Value: cmp.Or(line.First(), condalock.Tool.Manifests[0])}}}, nil
		}
	}
	if !argv.Set("install create update upgrade").Has(strings.TrimPrefix(verb, "env ")) || line.Has("-d --dry-run --offline --use-local") {
		return
	}
	c.lookIn(condaSources, line)
	typed := c.Name + " " + verb
	for _, file := range files {
		condaFile(c, typed, file).Isolated = true
	}
	// What is left out is a file or an address, which no solver chooses.
	specs := slices.DeleteFunc(line.Operands, func(w model.Word) bool {
		name := condaName(w.Value)
		return strings.Contains(name, "/") || argv.Set(".conda .bz2 .txt .yml .yaml .lock").Has(path.Ext(name))
	})
	if line.Has("--all --update-all") {
		specs = append(specs, model.Word{Text: model.Text{Value: "updates"}})
	}
	c.loose(model.Conda, typed, specs, condaName, advice("list it in an environment.yml, "+condaLockHelp)).Isolated = true
}

// condaFile judges an environment file, a list of packages, or a lock.
func condaFile(c *call, typed string, named model.Word) *model.Install {
	name, presence := locate(c.snapshot, c.Command, argv.Line{}, named)
	if presence != model.Present {
		return c.unknown(model.Conda, named.Value, named.Value+" cannot be traced to a file of the repository")
	}
	if c.lockAt(name) != nil || tools.ForLock(name) == &condalock.Tool {
		return c.report(model.Install{Ecosystem: model.Conda, Locks: []string{name}})
	}
	install := model.Install{
		Ecosystem: model.Conda, Verdict: model.Floating, Subject: name,
		Message: "`" + typed + "` picks new versions for " + name + " on every run, as that is no lock", Help: condaLockHelp,
	}
	file := c.snapshot.File(name)
	if lock := path.Join(file.Dir(), condalock.Tool.Locks[0]); c.snapshot.Listed(lock) {
		install.Message, install.Help = "`"+typed+"` reads "+name+" and not its lock, "+lock, "use `conda-lock install`"
	}
	if _, addresses, explicit := strings.Cut(file.Text(), "@EXPLICIT"); explicit {
		install.Message, install.Help = "`"+typed+"` reads "+name+", which lacks hashes", "write it with `conda list --explicit --sha256`"
		if allHashed(addresses) {
			install = model.Install{Ecosystem: model.Conda, Locks: []string{name}}
		}
	}
	return c.report(install)
}

// allHashed reports whether each address of an explicit list ends in a hash.
func allHashed(list string) bool {
	for line := range strings.Lines(list) {
		address, hash, _ := strings.Cut(strings.TrimSpace(line), "#")
		if hash = strings.TrimPrefix(hash, "sha256:"); address != "" && (len(hash) < 32 || !model.IsHex(hash)) {
			return false
		}
	}
	return true
}

func condaLockCommand(c *call) {
	if line := condaLockSyntax.Parse(c.Args); line.Shift() == "install" {
		m, lock := condalock.Tool, cmp.Or(line.First(), condalock.Tool.Locks[0])
		m.Locks, m.Enforce = []string{path.Base(lock)}, "conda-lock install"
		from := len(c.installs)
		c.installProject(m, c.find(m, path.Dir(lock)), trusts, m.Enforce)
		c.isolate(from)
	}
}

// condaName returns the package of channel::name=version.
func condaName(spec string) string {
	if _, rest, found := strings.Cut(spec, "::"); found {
		spec = rest
	}
	return spec[:strings.IndexAny(spec+" ", " =<>!~[")]
}
