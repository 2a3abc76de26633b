package lock

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/tools"
)

// otherEcosystems is the key of the list for the ecosystems that have none of their own.
const otherEcosystems = "default"

var trustedHosts = &engine.Setting{
	Owner: "trusted-source", Key: "hosts", Kind: engine.WordsSetting,
	Groups: hostGroups(),
	Doc:    "The only hosts that packages may come from: one list, or a list for each ecosystem. `*.example.org` stands for its subdomains.",
}

func hostGroups() []string {
	var names []string
	for _, tool := range tools.All {
		if !tool.Ecosystem.HintsOnly {
			names = append(names, string(tool.Ecosystem.Name))
		}
	}
	slices.Sort(names)
	return append([]string{otherEcosystems}, slices.Compact(names)...)
}

// hostsFor returns the hosts that an ecosystem is held to. It returns none if any will do.
func hostsFor(p *engine.Pass, ecosystem model.Ecosystem) []string {
	value := trustedHosts.Get(p.Snapshot)
	for _, group := range []string{string(ecosystem), otherEcosystems} {
		if hosts := value.Groups[group]; len(hosts) > 0 {
			return hosts
		}
	}
	return value.List
}
