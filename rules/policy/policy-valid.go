package policy

import (
	_ "embed"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

//go:embed policy-valid.md
var policyValidDoc string

var policyValid = &engine.Rule{
	Code: "POL003", Name: "policy-valid", Category: category, Severity: engine.Error,
	Summary:  "The lock policy and its accepted advisories say only what lockcheck understands.",
	Doc:      policyValidDoc,
	Settings: settings,
	Run:      checkPolicyValid,
}

func checkPolicyValid(p *engine.Pass) {
	policy := lockpolicy.Load.Get(p.Snapshot)
	if policy == nil {
		return
	}
	for _, fault := range policy.Faults {
		reportFault(p, fault)
	}
	if policy.Audit == nil || policy.Audit.Accepted == "" {
		return
	}
	if accepted, ok := lockpolicy.AcceptedParser.Get(p.Snapshot, p.Snapshot.File(policy.Audit.Accepted)); ok {
		for _, fault := range accepted.Faults {
			reportFault(p, fault)
		}
	}
}
