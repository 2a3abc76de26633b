package bundler_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestMutations(t *testing.T) { locktest.Run(t, generate) }

func FuzzFiles(f *testing.F) { locktest.Fuzz(f, generate) }

const lockName = "Gemfile.lock"

func generate(r *rand.Rand) locktest.Repository {
	graph := locktest.NewGraph(r)
	gemfile, specs, dependencies, checksums := "source \"https://gems.example\"\n\n", "", "", "CHECKSUMS\n"
	blocks, sums := map[string]string{}, map[string]string{}
	for _, pkg := range graph.All {
		blocks[pkg.Name] = fmt.Sprintf("\n    %s (%s)", pkg.Name, pkg.Version)
		for _, need := range pkg.Needs {
			blocks[pkg.Name] += fmt.Sprintf("\n      %s (>= %s)", need.Name, need.Version)
		}
		specs += blocks[pkg.Name]
		sums[pkg.Name] = " sha256=" + locktest.Hex(r, 32)
		checksums += fmt.Sprintf("  %s (%s)%s\n", pkg.Name, pkg.Version, sums[pkg.Name])
	}
	for _, pkg := range graph.Direct {
		gemfile += fmt.Sprintf("gem %q, \"~> %s.0\"\n", pkg.Name, pkg.Version[:1])
		dependencies += fmt.Sprintf("  %s (~> %s.0)\n", pkg.Name, pkg.Version[:1])
	}
	commit := locktest.Hex(r, 20)
	gemfile += "gem \"pine\", git: \"https://git.example/acme/pine.git\", tag: \"v1\"\n"
	lock := "GIT\n  remote: https://git.example/acme/pine.git\n  revision: " + commit + "\n  tag: v1\n  specs:\n    pine (1.0)\n\n" +
		"GEM\n  remote: https://gems.example/\n  specs:" + specs + "\n\nPLATFORMS\n  ruby\n\nDEPENDENCIES\n" + dependencies + "  pine!\n\n" +
		checksums + "\nBUNDLED WITH\n   2.6.2\n"
	victim := locktest.Pick(r, graph.Indirect).Name
	return locktest.Repository{
		Files:              ruletest.Files{lockName: lock, "Gemfile": gemfile},
		DroppedHash:        locktest.Mutation{Path: lockName, Old: sums[victim]},
		CorruptedHash:      locktest.Mutation{Path: lockName, Old: sums[victim], New: sums[victim] + "0"},
		RemovedEntry:       locktest.Mutation{Path: lockName, Old: blocks[victim]},
		ChangedRequirement: locktest.Mutation{Path: "Gemfile", Old: "~> ", New: "~> 1"},
		More: map[string]locktest.Mutation{
			"no checksums":   {Path: lockName, Old: checksums, Rule: "hash-present"},
			"removed direct": {Path: lockName, Old: blocks[graph.Direct[0].Name], Rule: "manifest-in-sync"},
			"repeated entry": {Path: lockName, Old: blocks[victim], New: blocks[victim] + blocks[victim], Rule: "duplicate-pin"},
			"unmet edge":     {Path: lockName, Old: victim + " (>=", New: victim + " (>", Rule: "closure-complete"},
			"branch":         {Path: lockName, Old: commit, New: "main", Rule: "immutable-source"},
			"other tag":      {Path: "Gemfile", Old: `"v1"`, New: `"v2"`, Rule: "manifest-in-sync"},
			"other fork":     {Path: "Gemfile", Old: "acme/", New: "other/", Rule: "manifest-in-sync"},
			"plain HTTP":     {Path: lockName, Old: "https://gems", New: "http://gems", Rule: "trusted-source"},
			"password":       {Path: "Gemfile", Old: "https://", New: "https://me:s3cret@", Rule: "url-credentials"},
			"indentation":    {Path: lockName, Old: "    pine", New: "   pine", Rule: "well-formed"},
		},
	}
}

func TestGemfile(t *testing.T) {
	lock := "GEM\n  remote: https://gems.example/\n  specs:\n    elm (1.2.0)\n      bundler\n    elm (1.2.0-java)\n\n" +
		"DEPENDENCIES\n  elm (>= 1.1, < 2)\n  wasp\n\nCHECKSUMS\n  elm (1.2.0) sha256=" + strings.Repeat("a", 64) +
		"\n  elm (1.2.0-java) sha256=" + strings.Repeat("A", 43) + "=\n"
	const elm, wasp, fir = "gem 'elm', '< 2.0', '>=1.1'\n", "gem 'wasp', :platforms => [:mswin, :jruby]\n", "gem 'fir'\n"
	broken, restated := []string{"Gemfile manifest-in-sync error"}, []string{"Gemfile manifest-in-sync warning"}
	for name, c := range map[string]struct {
		gemfile string
		want    []string
	}{
		"plain":             {elm + wasp, nil},
		"continued":         {"gem('elm', # why\n  ['< 2', '>= 1.1'],\n  require: ['a', 'b'])\n" + wasp, nil},
		"platform block":    {elm + "platforms :mswin do\ngem 'wasp'\nend\n", nil},
		"CR":                {strings.ReplaceAll("# why\n"+elm+wasp, "\n", "\r"), nil},
		"modifier":          {elm + wasp + "gem 'fir' if ENV['X']\n", nil},
		"branches":          {wasp + "if ENV['X']\ngem 'elm', '9'\nelse\ngroup :a do\n" + fir + "end\nend\n", nil},
		"loop":              {"%w[a b].each { |name|\n" + fir + "}\n", nil},
		"method":            {"def extra\n" + fir + "end\n", nil},
		"early return":      {"return unless ENV['X']\n" + fir, nil},
		"comments":          {elm + wasp + "# " + fir + "=begin\n" + fir + "=end\n__END__\n" + fir, nil},
		"here document":     {"puts <<~TEXT\n" + fir + "TEXT\n", nil},
		"computed":          {"v = '1'\ngem 'elm', \"~> #{v}\"\n", nil},
		"gemspec":           {"gemspec\ngem 'elm', '< 2'\n", nil},
		"added":             {elm + wasp + fir, broken},
		"added after block": {elm + wasp + "git_source(:x) { |r| \"https://x.example/#{r}\" }\nif ENV['X']\nend\ngroup :a do\n" + fir + "end\n", broken},
		"for all platforms": {elm + "gem 'wasp'\n", broken},
		"moved to git":      {"gem 'elm', github: 'acme/elm'\n" + wasp, broken},
		"loosened":          {"gem 'elm'\n" + wasp, restated},
		"removed":           {elm, []string{lockName + " manifest-in-sync warning"}},
	} {
		t.Run(name, func(t *testing.T) {
			locktest.Expect(t, ruletest.Files{"Gemfile": c.gemfile, lockName: lock}, c.want...)
		})
	}
}

func TestGemsThatComeAlong(t *testing.T) {
	locktest.Expect(t, ruletest.Files{
		"gems.rb": "gem 'oak', github: 'acme/oak'\ngem 'oak-core'\n",
		"gems.locked": "GIT\n  remote: git@git.example:acme/oak.git\n  revision: " + strings.Repeat("a", 40) +
			"\n  specs:\n    oak (1.0)\n    oak-core (1.0)\n\nDEPENDENCIES\n  oak!\n  oak-core\n",
	})
}

func TestLocalGemOfAnotherVersion(t *testing.T) {
	locktest.Expect(t, ruletest.Files{lockName: "PATH\n  remote: .\n  specs:\n    elm (1.0)\n      oak (< 2)\n    oak (2.1.alpha)\n"})
}

func TestOnePlatform(t *testing.T) {
	for platform, want := range map[string][]string{"arm64-darwin": {lockName + " platform-coverage warning"}, "x86_64-linux": nil} {
		lock := fmt.Sprintf("GEM\n  specs:\n    elm (1.0-%s)\n\nPLATFORMS\n  %[1]s\n\nCHECKSUMS\n  elm (1.0-%[1]s) sha256=%064d\n", platform, 0)
		locktest.Expect(t, ruletest.Files{lockName: lock}, want...)
	}
}
