package conda

import "github.com/lockcheck/lockcheck/engine/model"

// Verdicts keeps one judgement of each requirement, over all platforms: the first that is bad.
type Verdicts struct {
	Requirements []model.Requirement
	at           map[model.Text]int
}

// Add enters the judgement of a requirement on one more platform.
func (v *Verdicts) Add(r model.Requirement) {
	if v.at == nil {
		v.at = map[model.Text]int{}
	}
	if i, seen := v.at[r.Name]; !seen {
		v.at[r.Name], v.Requirements = len(v.Requirements), append(v.Requirements, r)
	} else if v.Requirements[i].Fit == model.Met {
		v.Requirements[i] = r
	}
}
