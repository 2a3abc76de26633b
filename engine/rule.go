package engine

import (
	"context"
	"errors"
	"slices"
)

// A Rule is one check. Declare it as a package variable and hand it to [NewRegistry].
type Rule struct {
	// Code (LCK001) and Name (hash-present) are permanent, and either selects the rule, as does an alias.
	Code, Name string
	Aliases    []string
	Category   string
	// Summary is one sentence that says what must hold.
	Summary string
	// Doc is the rule's page, in Markdown, without a title.
	Doc string
	// Severity is the verdict of a finding that names none.
	Severity Severity

	// OptIn keeps the rule off unless it is named, the preset is strict or OnWhen says yes.
	OptIn  bool
	OnWhen func(*Snapshot) bool
	// Mandatory keeps the rule's Review on, and its findings out of reach of ignores and baselines.
	Mandatory bool
	Needs     Need
	// Fixable says that findings may carry a fix.
	Fixable bool
	// Caseless says that subjects are REPOSITORY@REF, and that an ignore may write the repository in any letter case.
	Caseless bool
	Settings []*Setting

	// Run reports findings. It is called concurrently with other rules.
	Run func(*Pass)
	// Review is for rules about the run itself. It is called once every Run has returned.
	Review func(*Pass, Account)
}

// A Need is something beyond the snapshot without which a rule cannot run.
type Need int

// What a rule can need.
const (
	NeedsBase   Need = iota + 1 // an earlier revision, in [Pass.Base]
	NeedsRemote                 // the network, in [Pass.Remote]
)

// An Account tells a reviewing rule how the run went.
type Account struct {
	// Problems has one entry for each file that could not be read.
	Problems []*Problem
	// Ignores has those of the configuration, and those of each file that was read.
	Ignores []*IgnoreUse
	// Rules are those that ran, for all files or for some.
	Rules []*Rule
}

// A Pass is one run of one rule. Call its methods from one goroutine.
type Pass struct {
	Context  context.Context
	Snapshot *Snapshot
	// Base is the earlier revision. It is nil unless one was given.
	Base *Snapshot
	// Remote answers questions about the world. It is nil unless the run is online.
	Remote Remote

	rule     *Rule
	running  []*Rule
	findings []Finding
	err      error
	// partial has the rules that are on for only some files. dependsOnZone says that Running was asked about one.
	partial       []*Rule
	dependsOnZone bool
}

// Report adds a finding.
func (p *Pass) Report(f Finding) {
	if f.Span.File == nil {
		panic("a finding has no place: " + f.Message)
	}
	f.Rule = p.rule
	if f.Severity == 0 {
		f.Severity = p.rule.Severity
	}
	f.Pinnable = f.Pinnable || f.Suggestion != nil || f.Lookup != nil
	f.redact()
	p.findings = append(p.findings, f)
}

// Fail records that the rule could not finish, as when a server does not answer. Its findings
// are still reported.
func (p *Pass) Fail(err error) { p.err = errors.Join(p.err, err) }

// Running reports whether the rule with a name is part of this run. Where one cause fits two
// rules, the more general one asks this and leaves the finding to the other. If the answer
// differs from file to file, the rule that asks is called again with each.
func (p *Pass) Running(name string) bool {
	named := func(r *Rule) bool { return r.Name == name }
	if slices.ContainsFunc(p.partial, named) {
		p.dependsOnZone = true
	}
	return slices.ContainsFunc(p.running, named)
}
