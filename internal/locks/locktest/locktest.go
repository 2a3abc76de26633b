// Package locktest is the mutation test that every lock format must pass: a sound repository is
// clean however its files are saved, and each kind of damage is caught by one rule, the right one.
package locktest

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/rules/general"
	"github.com/lockcheck/lockcheck/rules/lock"
)

const seeds = 12

// A Repository is a sound project and the ways to damage it. Leave out a mutation that the format
// cannot show.
type Repository struct {
	Files ruletest.Files

	DroppedHash        Mutation // caught by hash-present, unless its Rule says otherwise
	CorruptedHash      Mutation // by hash-format
	RemovedEntry       Mutation // by closure-complete
	ChangedRequirement Mutation // by manifest-in-sync
	// More has the format's other mutations by name. Each must give its Rule.
	More map[string]Mutation
}

// A Mutation replaces the first Old in one file with New.
type Mutation struct {
	Path, Old, New string
	// Rule names the only rule that may report it, and must.
	Rule string
}

// Run checks the repositories that generate makes from a fixed series of seeds. Call it from an
// external test package, since the rules import the readers.
func Run(t *testing.T, generate func(*rand.Rand) Repository) {
	t.Helper()
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			repo := generate(rand.New(rand.NewPCG(seed, 0)))
			if len(inputs.Locks.Get(repo.Files.Snapshot())) == 0 {
				t.Errorf("no lock was read from %v", slices.Sorted(maps.Keys(repo.Files)))
			}
			for way, save := range waysToSave {
				if findings := Lint(t, saved(repo.Files, save)); len(findings) > 0 {
					t.Errorf("the sound repository, saved %s, gives:\n%s", way, ruletest.Format(findings))
				}
			}
			for name, mutation := range repo.mutations() {
				mutation.check(t, name, repo.Files)
			}
		})
	}
}

// Lint runs the general and lock rules.
func Lint(t *testing.T, files ruletest.Files) []engine.Finding {
	t.Helper()
	offline := slices.DeleteFunc(slices.Concat(general.Rules(), lock.Rules()), func(rule *engine.Rule) bool {
		return rule.Name == "hash-stable" || rule.Name == "version-only" // a version is all that some formats have
	})
	return ruletest.Lint(t, files, offline...)
}

func (r Repository) mutations() map[string]Mutation {
	all := map[string]Mutation{}
	maps.Copy(all, r.More)
	add := func(name string, m Mutation, rule string) {
		if m != (Mutation{}) {
			m.Rule = cmp.Or(m.Rule, rule)
			all[name] = m
		}
	}
	add("dropped hash", r.DroppedHash, "hash-present")
	add("corrupted hash", r.CorruptedHash, "hash-format")
	add("removed entry", r.RemovedEntry, "closure-complete")
	add("changed requirement", r.ChangedRequirement, "manifest-in-sync")
	return all
}

func (m Mutation) check(t *testing.T, name string, sound ruletest.Files) {
	t.Helper()
	files := maps.Clone(sound)
	files[m.Path] = strings.Replace(sound[m.Path], m.Old, m.New, 1)
	if files[m.Path] == sound[m.Path] {
		t.Errorf("%s: replacing %q leaves %s as it was", name, m.Old, m.Path)
		return
	}
	findings := Lint(t, files)
	wrong := func(f engine.Finding) bool { return f.Rule.Name != m.Rule || f.Severity == engine.Unknown }
	if len(findings) == 0 || slices.ContainsFunc(findings, wrong) {
		t.Errorf("%s: want findings of %s alone, got:\n%s\nfor %s:\n%s", name, m.Rule, ruletest.Format(findings), m.Path, files[m.Path])
	}
}

var waysToSave = map[string]func(string) string{
	"as it is":              func(text string) string { return text },
	"with CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"with a BOM":            func(text string) string { return "\ufeff" + text },
	"with no final newline": func(text string) string { return strings.TrimRight(text, "\n") },
	"as UTF-16": func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text) // it can encode any text
		return encoded
	},
}

func saved(files ruletest.Files, save func(string) string) ruletest.Files {
	copies := make(ruletest.Files, len(files))
	for name, text := range files {
		copies[name] = save(text)
	}
	return copies
}
