package build

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/rules/internal/allow"
)

//go:embed trusted-action.md
var trustedActionDoc string

var trustedAction = &engine.Rule{
	Code: "BLD012", Name: "trusted-action", Category: category, Severity: engine.Error, Caseless: true,
	Summary:  "Every action and reusable workflow has an owner that the configuration allows, if it lists any.",
	Doc:      trustedActionDoc,
	Settings: []*engine.Setting{actionOwners},
	Run:      checkTrustedAction,
}

var actionOwners = &engine.Setting{
	Owner: "trusted-action", Key: "owners", Kind: engine.WordsSetting,
	Doc: "The owners whose actions and workflows may be used, each with or without a repository, as in acme/setup. Unset, any may be.",
}

const gitHub = "github.com"

// How many parts of a name, its host included, lead to the owner and to the repository.
const toOwner, toRepository = 2, 3

func checkTrustedAction(p *engine.Pass) {
	setting := actionOwners.Get(p.Snapshot)
	if !setting.Set() {
		return
	}
	allowed := allow.NewList(setting.List, func(parts []string) []string {
		if strings.ContainsAny(parts[0], ".:") { // no owner on GitHub has either
			return parts
		}
		return slices.Insert(parts, 0, gitHub)
	})
	for _, ref := range inputs.References.Get(p.Snapshot) {
		if ref.Kind != model.Action {
			continue
		}
		name := actionName(ref)
		finding := engine.Finding{Span: ref.Written.Span}
		switch {
		case allowed.Allows(name):
			continue
		case name.Open && allowed.MayAllow(name), !name.Open && len(name.Parts) < toRepository:
			finding.Severity, finding.Subject = engine.Unknown, ref.Written.Value
			finding.Message = fmt.Sprintf("the owner of %s cannot be judged: %s", ref.Written.Value, ref.Unresolved)
		default:
			refused := strings.TrimPrefix(allowed.Refused(name, toOwner), gitHub+"/")
			finding.Subject, finding.Cause = strings.TrimPrefix(name.Prefix(toRepository), gitHub+"/"), "actions from "+refused+" are not allowed"
			finding.Message = fmt.Sprintf("%s comes from %s, which is not among the allowed owners", cmp.Or(ref.Name, ref.Written.Value), refused)
			finding.Help = "use an action of an allowed owner, or add " + refused + " to settings.trusted-action.owners"
		}
		p.Report(finding)
	}
}

// actionName returns the host, owner, repository and directory of an action, as far as they are known.
func actionName(ref *model.Reference) allow.Name {
	text, _, _ := strings.Cut(cmp.Or(ref.Name, ref.Written.Value), "@")
	if ref.Source != "" && strings.Contains(text, "/../") { // it may leave an allowed directory
		text = ref.Source
	}
	if bare := allow.WithoutScheme(text); bare != text {
		return allow.Parse(bare)
	}
	return allow.Parse(gitHub + "/" + text)
}
