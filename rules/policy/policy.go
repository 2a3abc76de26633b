// Package policy has the rules for layered Python locks.
package policy

import (
	"iter"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

const category = "policy"

// Rules returns the rules of the category, by code.
func Rules() []*engine.Rule {
	return []*engine.Rule{
		cumulativeSubset,
		sharedPin,
		policyValid,
		lockInventory,
		lockHeader,
		inputDigest,
		sourceBinding,
		localVersion,
		singleAuthority,
		auditSurface,
	}
}

var settings = []*engine.Setting{lockpolicy.Setting}

const writeHelp = "run `" + lockpolicy.WriteCommand + "`"

// withFamily makes a rule's Run of a check that needs a sound policy.
func withFamily(check func(*engine.Pass, *lockpolicy.Family)) func(*engine.Pass) {
	return func(p *engine.Pass) {
		requireSound(p)
		if family := lockpolicy.LoadFamily.Get(p.Snapshot); family != nil {
			check(p, family)
		}
	}
}

// requireSound keeps a faulty policy from passing in silence. Where policy-valid is off, it counts
// as a file that cannot be read.
func requireSound(p *engine.Pass) {
	if policy := lockpolicy.Load.Get(p.Snapshot); policy != nil && len(policy.Faults) > 0 && !policy.Foreign && !p.Running("policy-valid") {
		fault := policy.Faults[0]
		p.Snapshot.Reject(&engine.Problem{Span: fault.Span, Message: fault.Message, Help: fault.Help})
	}
}

func reportFault(p *engine.Pass, fault lockpolicy.Fault) {
	p.Report(engine.Finding{
		Span: fault.Span, Subject: fault.Subject, Facts: fact.Value(fault.Subject, fault.Span.Text()),
		Message: fault.Message, Help: fault.Help,
	})
}

// headers yields each generated lock that has a sound header, and hands over the faults of the others.
func headers(family *lockpolicy.Family, faulty func(lockpolicy.Fault)) iter.Seq2[*lockpolicy.Member, *lockpolicy.Header] {
	return func(yield func(*lockpolicy.Member, *lockpolicy.Header) bool) {
		for _, member := range family.Members {
			if member.File == nil || family.Compiler == "" {
				continue
			}
			if header, fault := lockpolicy.ReadHeader(member.File.File); fault != nil {
				faulty(*fault)
			} else if !yield(member, header) {
				return
			}
		}
	}
}
