package main

import (
	"github.com/lockcheck/lockcheck/cmd/lockcheck/cli"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/rules"
)

var banned = &engine.Rule{
	Code: "ORG001", Name: "banned-package", Category: "org", Severity: engine.Error,
	Summary: "No lock holds a banned package.",
	Doc:     "hemlock may not be used here.",
	Run: func(p *engine.Pass) {
		for _, lock := range inputs.Locks.Get(p.Snapshot) {
			for _, pkg := range lock.Packages {
				if pkg.Name.Value == "hemlock" {
					p.Report(engine.Finding{Span: pkg.Name.Span, Subject: pkg.Name.Value, Message: pkg.String() + " is banned"})
				}
			}
		}
	},
}

func main() { cli.Main(append(rules.All(), banned)...) }
