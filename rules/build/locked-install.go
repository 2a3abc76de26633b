package build

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/workflow"
	"github.com/lockcheck/lockcheck/internal/buildfile/precommit"
	"github.com/lockcheck/lockcheck/internal/fetch/installer"
	"github.com/lockcheck/lockcheck/internal/format/fact"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
)

//go:embed locked-install.md
var lockedInstallDoc string

var lockedInstall = &engine.Rule{
	Code: "BLD003", Name: "locked-install", Category: category, Severity: engine.Warning,
	Summary:  "Every install takes its packages from a lock, and nothing else.",
	Doc:      lockedInstallDoc,
	Settings: []*engine.Setting{installer.AllInstalls, installer.CargoBuilds, installer.ToolDownloads, precommit.Packages, workflow.LatestTools, lockpolicy.Setting},
	Run:      checkLockedInstall,
}

func checkLockedInstall(p *engine.Pass) {
	underPolicy := inputs.UnderPolicy(p.Snapshot)
	for _, install := range inputs.Installs.Get(p.Snapshot) {
		finding := installFinding(install)
		mandated := underPolicy && install.Ecosystem == model.PyPI
		var evaded, remedy string
		if mandated && install.Verdict == model.Fixed {
			evaded, remedy = evasion(p.Snapshot, install)
		}
		switch {
		case install.Ecosystem == model.System, install.Verdict == model.LockMissing:
			continue
		case install.Hashless != "" && p.Running("hash-present"):
			continue
		case evaded != "" && !install.HashesOptional:
			finding.Subject, finding.Facts, finding.Formerly = strings.Join(install.Locks, " "), install.Locks, ""
			finding.Message, finding.Help = evaded, remedy
			finding.Suggestion = nil
		case install.Verdict == model.Fixed && mandated && install.HashesOptional:
			finding.Subject, finding.Facts, finding.Formerly = strings.Join(install.Locks, " "), install.Locks, ""
			finding.Message = "the lock policy demands --require-hashes, so that a lock which loses its hashes is refused"
			finding.Help = "add --require-hashes, or use `lockcheck lock install NAME`"
		case install.Verdict == model.Fixed:
			continue
		case mandated && install.Verdict != model.Unknowable:
			finding.Help = usePolicy
		}
		if mandated && install.Verdict != model.Unknowable {
			finding.Severity = engine.Error
		}
		p.Report(finding)
	}
}

// installFinding words the verdict of an install as its reader does.
func installFinding(install *model.Install) engine.Finding {
	finding := engine.Finding{
		Span: install.Command.Span, Subject: install.Subject, Message: install.Message, Help: install.Help, Cause: install.Cause,
		Facts: installFacts(install), Related: append(install.Command.Trail(), install.Related...),
		Formerly: cmp.Or(install.Formerly, strings.ReplaceAll(install.Subject, model.Checkout+"/", "")), Suggestion: install.Suggestion, Lookup: install.Lookup,
	}
	if install.Verdict == model.Unknowable {
		finding.Severity = engine.Unknown
	}
	return finding
}

// installFacts has a fact for each package or file of an install, and for each address on its command line.
func installFacts(install *model.Install) []string {
	words := strings.Fields(install.Subject)
	for _, arg := range install.Command.Args {
		if isAddress(arg.Value) && !slices.Contains(words, arg.Value) {
			words = append(words, arg.Value)
		}
	}
	for i, word := range words {
		if isAddress(word) {
			word = fact.Unversioned(word)
		}
		words[i] = string(install.Ecosystem) + " " + word
	}
	return words
}

// isAddress accepts a URL, and short forms such as github:OWNER/REPO and git@HOST:OWNER/REPO.
func isAddress(word string) bool {
	_, rest, found := strings.Cut(word, ":")
	return found && strings.Contains(rest, "/")
}
