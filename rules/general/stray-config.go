package general

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

//go:embed stray-config.md
var strayConfigDoc string

var strayConfig = &engine.Rule{
	Code: "GEN007", Name: "stray-config", Category: category, Severity: engine.Warning,
	Summary: "No file looks like a configuration of lockcheck and is disregarded.",
	Doc:     strayConfigDoc,
	Run:     checkStrayConfig,
}

const configName = ".lockcheck.yaml"

func checkStrayConfig(p *engine.Pass) {
	for _, f := range p.Snapshot.FindBuilt(looksLikeConfig) {
		if inForce(p.Snapshot, f) || path.Ext(f.Path) == ".json" && strings.Contains(f.Text(), `"findings"`) { // a report
			continue
		}
		finding := engine.Finding{Span: f.Span(0, 0), Subject: f.Path}
		if f.Dir() == "." {
			finding.Message = f.Path + " is not read, because the configuration is called " + configName
			finding.Help = "move what it says to " + configName + ", or name it under `extends` there"
		} else {
			finding.Message = f.Path + " is not read, because a run has one configuration, that of its root"
			finding.Help = "move what it says to `overrides` in the root's " + configName + ", or exclude " + f.Dir() + " there and run lockcheck in it too"
		}
		p.Report(finding)
	}
}

// looksLikeConfig asks for the leading dot below the root, where lockcheck.yml is more likely a CI job.
func looksLikeConfig(name string) bool {
	const stem = "lockcheck"
	base := name[strings.LastIndexByte(name, '/')+1:]
	bare, dotted := strings.CutPrefix(base, ".")
	if len(bare) < len(stem) || !strings.EqualFold(bare[:len(stem)], stem) || name == configName {
		return false
	}
	switch strings.ToLower(bare[len(stem):]) {
	case ".yaml", ".yml", ".toml":
		return dotted || base == name
	case "", ".json", "rc", "rc.yaml", "rc.yml", "rc.json":
		return dotted
	}
	return false
}

// inForce reports whether the run reads a file, under its own name or through a link.
func inForce(s *engine.Snapshot, f *engine.File) bool {
	return slices.ContainsFunc(s.Configuration(), func(name string) bool {
		read := s.File(name)
		return name == f.Path || name == f.Target() || read != nil && (read.Target() == f.Path || strings.EqualFold(name, f.Path) && !s.Listed(name))
	})
}
