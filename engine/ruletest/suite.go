// Package ruletest runs a rule on fixtures: lockcheck's own rules, and anyone else's.
//
// A fixture is a directory that holds a small repository and these, which are not part of it:
//
//	want.txt       the findings, one a line, as path:line:column: severity: message; empty if there are none
//	details.txt    with [Suite.Details], beside findings: the subject, facts, help and related places of each
//	settings.json  optional: {"OWNER": {"KEY": VALUE}}, as under `settings` in the configuration
//	_base/         optional: the whole tree of an earlier commit, for history rules
//	_fixed/        the files that fixes change, as they must be afterwards
//
// With LOCKCHECK_UPDATE=1 in the environment, want.txt, details.txt and _fixed are written rather than compared.
package ruletest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

// A Suite is a rule and its fixtures.
type Suite struct {
	Rule *engine.Rule
	// Dir holds one directory for each fixture. At least one must have a finding, and one none.
	Dir string
	// With has rules that run too, for a rule about other rules. Their findings are not compared.
	With []*engine.Rule
	// Details also compares what want.txt leaves out. Baselines and ignores depend on subjects and facts.
	Details bool
	// Remote gives a network rule its answers for one fixture's directory.
	Remote func(t *testing.T, dir string) engine.Remote
}

// Run checks a rule, alone, against the fixtures in dir.
func Run(t *testing.T, rule *engine.Rule, dir string) {
	t.Helper()
	Suite{Rule: rule, Dir: dir}.Run(t)
}

// Run checks every fixture. For each fix it proves that the fix removes its finding, leaves the
// file readable and changes nothing the second time.
func (s Suite) Run(t *testing.T) {
	t.Helper()
	cases, err := os.ReadDir(s.Dir)
	if err != nil {
		t.Fatalf("rule %s has no fixtures: %v", s.Rule.Name, err)
	}
	var failing, clean bool
	for _, c := range cases {
		dir := filepath.Join(s.Dir, c.Name())
		t.Run(c.Name(), func(t *testing.T) { s.check(t, dir) })
		want, _ := os.ReadFile(filepath.Join(dir, wantFile)) // the subtest has complained of a missing one
		failing, clean = failing || len(want) > 0, clean || len(want) == 0
	}
	if !failing || !clean {
		t.Errorf("rule %s needs a fixture with a finding and one without, in %s", s.Rule.Name, s.Dir)
	}
}

func (s Suite) check(t *testing.T, dir string) {
	rules := append([]*engine.Rule{s.Rule}, s.With...)
	job := newJob(t, rules)
	options := engine.Options{Settings: readSettings(t, dir, job.Registry)}
	job.Snapshot = openFixture(t, dir, options)
	if base := filepath.Join(dir, baseDir); exists(base) {
		job.Base = openFixture(t, base, options)
	}
	if s.Remote != nil {
		job.Remote = s.Remote(t, dir)
	}

	repair, err := engine.RunFixing(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	findings := slices.DeleteFunc(findingsOf(t, repair.Before), func(f engine.Finding) bool { return slices.Contains(s.With, f.Rule) })
	if repair.Before.Coverage.Files == 0 {
		t.Error("the rule read no file of this fixture, so the fixture proves nothing")
	}
	Golden(t, filepath.Join(dir, wantFile), Format(findings))
	if s.Details && len(findings) > 0 {
		Golden(t, filepath.Join(dir, detailsFile), details(findings))
	}

	// RunFixing goes on until no finding has a fix, and refuses a fix that breaks its file.
	fixed, _ := filepath.Glob(filepath.Join(dir, fixedDir, "*")) // the pattern is sound
	if len(fixed) > 0 && len(repair.Rewrites) == 0 {
		t.Errorf("nothing was fixed, but there is a %s", fixedDir)
	}
	if len(repair.Rewrites) > 0 && !s.Rule.Fixable {
		t.Error("the rule has a fix, but is not marked Fixable")
	}
	for _, rewrite := range repair.Rewrites {
		Golden(t, filepath.Join(dir, fixedDir, rewrite.Path), string(rewrite.Data))
	}
}
