package installer

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/script"
	"github.com/lockcheck/lockcheck/internal/words"
)

// report adds an install. A verdict other than [model.Fixed] needs a subject and a message.
func (c *call) report(install model.Install) *model.Install {
	install.Command, install.Registries = c.Command, c.registries
	install.Message, install.Help = script.AsWritten(install.Message, c.Command), script.AsWritten(install.Help, c.Command)
	c.installs = append(c.installs, &install)
	return &install
}

// isolate says of the installs from an index on that their packages go to an environment of their own.
func (r *reader) isolate(from int) {
	for _, install := range r.installs[from:] {
		install.Isolated = true
	}
}

// unknown reports an install that the repository does not decide.
func (c *call) unknown(ecosystem model.Ecosystem, subject, why string) *model.Install {
	return c.report(model.Install{
		Ecosystem: ecosystem, Verdict: model.Unknowable, Subject: format.WithoutStandIns(c.Command, subject),
		Message: "what this installs cannot be judged: " + format.WithoutStandIns(c.Command, why),
	})
}

// absent reports a lock that a command calls for and that cannot be found. It is missing only if
// nothing could have made it by then.
func (c *call) absent(ecosystem model.Ecosystem, written, name string, presence model.Presence, help string) *model.Install {
	base := path.Base(written)
	switch {
	case presence != model.Missing || c.Job.Kind == model.ImageStage && c.elsewhere(base):
		return c.unknown(ecosystem, written, written+" cannot be traced to a file of the repository")
	case c.unknownWriter || c.written()[base] || c.Conditional:
		return c.unknown(ecosystem, name, name+" is not in the repository, but may be made, or checked for, before it is used")
	}
	return c.report(model.Install{
		Ecosystem: ecosystem, Verdict: model.LockMissing, Subject: name,
		Message: "`" + c.Name + "` calls for " + name + ", which is not in the repository", Help: help,
	})
}

// elsewhere reports whether the repository has a file of some name anywhere, as another build context might.
func (r *reader) elsewhere(base string) bool {
	for _, name := range r.snapshot.Paths() {
		if strings.HasSuffix(name, base) && path.Base(name) == base {
			return true
		}
	}
	return false
}

// listed names a few things in a sentence.
func listed(names []string) string { return words.Few(names, 4) }

// loose reports packages that a command fetches by name, outside any lock. Words that are wholly
// unknown make it unknowable if there are no others.
func (c *call) loose(ecosystem model.Ecosystem, typed string, specs []model.Word, name func(string) string, help func([]string) string) *model.Install {
	var names []string
	for _, spec := range specs {
		if n := name(spec.Value); !strings.Contains(n, "$") && n != "" {
			names = append(names, n)
		}
	}
	if len(specs) == 0 {
		return &model.Install{}
	}
	if len(names) == 0 {
		return c.unknown(ecosystem, specs[0].Value, "the repository does not say which packages "+specs[0].Value+" brings in")
	}
	names = slices.Compact(names)
	install := model.Install{
		Ecosystem: ecosystem, Verdict: model.Floating, Subject: strings.Join(names, " "),
		Message: "`" + typed + "` fetches " + listed(names) + " outside any lock", Help: help(names),
	}
	if c.followsMatrix(specs) {
		install.Help = "give each value of the matrix a lock of its own, or, " + testsOtherVersions
	} else if c.here() == "." && !c.byTox() { // then one lock serves every such line
		install.Cause = "`" + c.Name + "` fetches " + strings.Join(names, ", ") + " outside any lock"
	}
	return c.report(install)
}

// advice returns a help for [call.loose] that is the same whatever the packages are.
func advice(help string) func([]string) string { return func([]string) string { return help } }
