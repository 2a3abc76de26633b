package installer

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/infra/helm"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

var helmSyntax = argv.Syntax{Valued: "--version --app-version -f --values --repo --set --set-string --set-json --set-file --set-literal -n --namespace " +
	"--kube-context --kubeconfig --kube-version --kube-apiserver -a --api-versions --timeout -o --output --output-dir -d --destination --keyring --key " +
	"--username --password --ca-file --cert-file --key-file --repository-config --repository-cache --registry-config --name --name-template " +
	"-s --show-only --post-renderer --description --history-max -l --labels"}

const helmDependency argv.Set = "dependency dependencies dep"

// fetchesDependencies reports whether a command is judged here alone. The addresses that the others are given count as downloads.
func fetchesDependencies(c *model.Command) bool {
	return helmDependency.Has(helmSyntax.Parse(c.Args).First())
}

func helmCommand(c *call) {
	line := helmSyntax.Parse(c.Args)
	switch verb := line.Shift(); {
	case helmDependency.Has(verb):
		if action := line.Shift(); argv.Set("build update up").Has(action) {
			c.chartDependencies(line.First(), "helm "+verb+" "+action, action != "build")
		}
	case len(line.Operands) == 0:
	case verb == "package" && line.Has("-u --dependency-update"):
		for _, chart := range line.Operands {
			c.chartDependencies(chart.Value, "helm package --dependency-update", true)
		}
	case argv.Set("install upgrade template").Has(verb):
		chart := line.Operands[min(len(line.Operands)-1, 1)].Value // it follows the name of the release, if there is one
		if c.inAddedRepository(chart) {
			c.publishedChart(chart, line.Value("--version"), "helm "+verb)
		} else if line.Has("--dependency-update") {
			c.chartDependencies(chart, "helm "+verb+" --dependency-update", true)
		}
	}
}

// chartDependencies judges a command that fills the charts/ of a chart. Only one that updates departs from a lock.
func (c *call) chartDependencies(dir, typed string, updates bool) {
	m := helm.Tool
	p := c.find(m, dir)
	chart := c.snapshot.File(p.manifest)
	if chart != nil {
		p.lock = helm.LockOf(c.snapshot, chart)
	}
	switch {
	case chart != nil && (updates || p.lock == "") && helm.Settled(c.snapshot, chart):
	case !updates, p.lock == "" && !c.purpose().maintains:
		how := obeys
		if updates {
			how = departs
		}
		c.installProject(m, p, how, typed)
	case !c.purpose().maintains:
		c.unlocks(m, p, typed)
	}
}

// inAddedRepository reports whether a chart is REPOSITORY/NAME, for a repository that the job has added.
func (c *call) inAddedRepository(chart string) bool {
	repository, _, found := strings.Cut(chart, "/")
	if _, presence := c.Locate(c.snapshot, chart); !found || presence == model.Present {
		return false
	}
	phrase := "helm repo add " + repository
	return repository != "" && slices.ContainsFunc(c.Job.Commands[:c.index], func(earlier *model.Command) bool { return earlier.Is(phrase) })
}

// publishedChart judges a chart from a repository, for which one version is the best pin.
func (c *call) publishedChart(chart string, wanted model.Word, typed string) {
	switch {
	case js.IsExact(wanted.Value):
	case strings.Contains(wanted.Value, "$"):
		c.unknown(model.Helm, chart, "the repository does not say which version of "+chart+" `"+typed+"` fetches").Isolated = true
	default:
		c.report(model.Install{
			Ecosystem: model.Helm, Verdict: model.Floating, Subject: chart, Isolated: true,
			Message: "`" + typed + "` fetches whichever version of " + chart + " is newest that day", Help: "give one full version with --version",
		})
	}
}
