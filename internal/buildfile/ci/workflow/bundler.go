package workflow

import (
	"cmp"
	"path"

	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/ruby/bundler"
)

// bundlerCache records the install that setup-ruby makes of a Gemfile with no lock. With a lock, it is frozen.
func (c *collector) bundlerCache(st *Step) {
	const variable = "BUNDLE_GEMFILE"
	asked := st.With["bundler-cache"]
	if st.action() != "ruby/setup-ruby" || !isTrue(st.Scope(), asked) {
		return
	}
	named := cmp.Or(st.Env[variable].Value, st.Job.Env[variable].Value, st.Job.File.Env[variable].Value, bundler.GemfileName)
	for _, value := range c.callers.values(st.Scope(), path.Join(st.With["working-directory"].Value, named)) {
		gemfile := value.Text
		if lock := path.Join(path.Dir(gemfile), bundler.LockOf(path.Base(gemfile))); c.snapshot.Listed(gemfile) && c.snapshot.File(lock) == nil {
			c.Install(asked.Span, gemfile, "`bundler-cache` resolves "+gemfile+" afresh, as there is no "+lock,
				"run `bundle lock --add-checksums --gemfile "+gemfile+"` and "+format.CommitHelp(c.snapshot, lock))
			return
		}
	}
}
