package tools

import (
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

func TestToolsAreComplete(t *testing.T) {
	names, words := map[string]bool{}, map[string]bool{}
	for _, tool := range All {
		t.Run(tool.Name, func(t *testing.T) {
			need := func(holds bool, what string) {
				t.Helper()
				if !holds {
					t.Errorf("it needs %s", what)
				}
			}
			need(tool.Name != "" && !names[tool.Name], "a name of its own")
			names[tool.Name] = true
			versions := tool.Ecosystem.Versions
			need(tool.Ecosystem.Name != "" && Ecosystem(tool.Ecosystem.Name) == tool.Ecosystem, "the one value that describes its ecosystem")
			need(versions.Compare("1.9.0", "1.10.0") < 0 && versions.Same("1.2.3", "1.2.3") && versions.Key("1.2.3") != "", "an order of versions")
			need(len(tool.Locks) > 0 && tool.Load != nil || tool == &pip.Tool, "Locks and Load")
			need((len(tool.Manifests) > 0) == (tool.LoadManifest != nil), "Manifests and LoadManifest, or neither")
			need(len(tool.Manifests) == 0 || tool.Create != "", "the command that creates a lock")
			need(tool.Enforce == "" || len(tool.Manifests) > 0, "a manifest for its installer to find")
			for _, word := range tool.CacheWords {
				need(!words[word] && Cached("~/.cache/"+word) == tool.Ecosystem.Name, "the cache word "+word+" to be its own, in lower-case letters")
				words[word] = true
			}
		})
	}
}

func TestEachNameLeadsToItsTool(t *testing.T) {
	sample := func(name string) string { return "app/" + strings.Replace(name, "*", "-alder", 1) }
	for _, tool := range All {
		for _, name := range slices.Concat(tool.Locks, tool.OtherLocks) {
			if ForLock(sample(name)) != tool {
				t.Errorf("%s is not read as a lock of %s", sample(name), tool.Name)
			}
		}
		for _, name := range tool.Manifests {
			if !slices.Contains(ForManifest(sample(name)), tool) {
				t.Errorf("%s is not read as a manifest of %s", sample(name), tool.Name)
			}
		}
	}
}
