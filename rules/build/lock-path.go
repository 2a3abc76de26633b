package build

import (
	_ "embed"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

//go:embed lock-path.md
var lockPathDoc string

var lockPath = &engine.Rule{
	Code: "BLD006", Name: "lock-path", Category: category, Severity: engine.Error,
	Summary:  "Every lock that an install names exists, and is the one for its platform.",
	Doc:      lockPathDoc,
	Settings: []*engine.Setting{lockpolicy.Setting},
	Run:      checkLockPath,
}

func checkLockPath(p *engine.Pass) {
	policy := lockpolicy.Load.Get(p.Snapshot)
	for _, install := range inputs.Installs.Get(p.Snapshot) {
		inventoried := policy.Sound() && policy.Output(install.Subject) != nil && p.Running("lock-inventory")
		if install.Verdict == model.LockMissing && !inventoried {
			p.Report(installFinding(install))
		}
	}
	if !policy.Sound() {
		return
	}
	for _, install := range inputs.InstallRuns.Get(p.Snapshot) {
		checkFamily(p, policy, install)
		checkPlatform(p, policy, install)
	}
	checkMentions(p, policy)
}

func checkFamily(p *engine.Pass, policy *lockpolicy.Policy, install *model.Install) {
	name := install.Family
	if _, known := policy.Install[name.Value]; known || name.Value == "" {
		return
	}
	finding := engine.Finding{
		Span: name.Span, Subject: name.Value, Related: install.Command.Trail(),
		Message: "the lock policy has no install named " + name.Value,
		Help:    "add it to the [install] table of " + policy.File.Path,
	}
	if len(policy.Install) > 0 {
		finding.Help += ", or use one of: " + strings.Join(slices.Sorted(maps.Keys(policy.Install)), ", ")
	}
	if !name.Known() {
		finding.Severity, finding.Help = engine.Unknown, ""
		finding.Message = "the repository does not say which install " + name.Value + " is"
	}
	p.Report(finding)
}

func checkPlatform(p *engine.Pass, policy *lockpolicy.Policy, install *model.Install) {
	c := install.Command
	// A script may choose the lock by asking the machine, and one for another directory may be meant for another machine.
	if c.Conditional || install.Isolated || slices.ContainsFunc(c.Args, func(arg model.Word) bool { return arg.Varies }) {
		return
	}
	runner := machineOf(c.Job)
	for _, name := range install.Locks {
		output := policy.Output(name)
		if output == nil || runner.mayBe(output.Platform) {
			continue
		}
		finding := engine.Finding{
			Span: c.Span, Subject: name, Related: append(c.Trail(), engine.Note{Span: c.Job.Runners[0].Span, Message: "the job runs here"}),
			Message: name + " is the lock for " + output.Platform.Name + ", but the job runs on " + c.Job.Runners[0].Value,
			Help:    "run the job on a platform of the lock policy, and use `lockcheck lock install NAME`",
		}
		if i := slices.IndexFunc(output.Lock.Outputs, func(o *lockpolicy.Output) bool { return runner.mayBe(o.Platform) }); i >= 0 {
			finding.Help = "install " + output.Lock.Outputs[i].Path + ", or use `lockcheck lock install NAME`, which picks the platform"
		}
		p.Report(finding)
	}
}

// checkMentions reports Markdown that names a file where the policy keeps its locks, and of their kind, that is none of them.
func checkMentions(p *engine.Pass, policy *lockpolicy.Policy) {
	for _, mention := range mentionedPaths.Get(p.Snapshot) {
		name := strings.TrimLeft(mention.Value, "./*_")
		amongLocks := func(lock *lockpolicy.Lock) bool {
			fixed, _, _ := strings.Cut(lock.Output, "{")
			dir, _ := path.Split(fixed)
			return dir != "" && strings.HasPrefix(name, dir) && path.Ext(name) == path.Ext(lock.Output)
		}
		placeholder := strings.ContainsAny(name, "<>{}*$…") || strings.Contains(name, "...") || strings.Contains(name, "PLATFORM") ||
			strings.Contains(name, "NAME")
		if placeholder || !slices.ContainsFunc(policy.Locks, amongLocks) || policy.Output(name) != nil || p.Snapshot.Listed(name) {
			continue
		}
		p.Report(engine.Finding{
			Span: mention.Span, Subject: name,
			Message: name + " is not a lock of the policy",
			Help:    "name one of the outputs in " + policy.File.Path,
		})
	}
}
