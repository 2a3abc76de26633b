package bundler_test

import (
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

func TestGemspecsAndSources(t *testing.T) {
	sum := " sha256=" + strings.Repeat("a", 64) + "\n"
	sound := ruletest.Files{
		"Gemfile": "source 'https://gems.example.org'\ngemspec\ngem 'oak'\n",
		"kit.gemspec": "Gem::Specification.new do |spec|\n  spec.name = 'kit'\n  spec.version = '2.1.0'.freeze\n" +
			"  spec.add_dependency('elm', ['>= 1', '< 2'])\n  spec.add_development_dependency 'fir'\nend\n",
		"Gemfile.lock": "PATH\n  remote: .\n  specs:\n    kit (2.1.0)\n      elm (>= 1, < 2)\n\nGEM\n  remote: https://gems.example.org/\n  specs:\n" +
			"    elm (1.5.0)\n    fir (1.0.0)\n    oak (1.0.0)\n\nDEPENDENCIES\n  fir\n  kit!\n  oak\n\nCHECKSUMS\n" +
			"  elm (1.5.0)" + sum + "  fir (1.0.0)" + sum + "  kit (2.1.0)\n  oak (1.0.0)" + sum,
	}
	const stale, left = "kit.gemspec manifest-in-sync error", "Gemfile.lock manifest-in-sync warning"
	for name, c := range map[string]struct{ old, new, want string }{
		"nothing":               {},
		"released":              {"'2.1.0'", "'2.2.0'", stale},
		"computed version":      {"'2.1.0'", "Kit::VERSION", ""},
		"raised":                {"'>= 1'", "'>= 1.6'", stale},
		"loosened":              {"'< 2'", "'< 3'", "kit.gemspec manifest-in-sync warning"},
		"added":                 {"'fir'\n", "'fir'\n  spec.add_runtime_dependency 'ash'\n", stale},
		"added on a condition":  {"'fir'\n", "'fir'\n  if windows?\n    spec.add_dependency 'ash'\n  end\n", ""},
		"development added":     {"'fir'\n", "'fir'\n  spec.add_development_dependency 'ash'\n", stale},
		"development removed":   {"  spec.add_development_dependency 'fir'\n", "", left},
		"removed":               {"  spec.add_dependency('elm', ['>= 1', '< 2'])\n", "", left},
		"computed dependencies": {"spec.add_dependency('elm', ['>= 1', '< 2'])", "NEEDS.each { |n| spec.add_dependency n }", ""},
		"gem removed":           {"gem 'oak'\n", "", left},
		"other source":          {"example.org'", "example.org/b'", "Gemfile manifest-in-sync warning"},
		"bound elsewhere":       {"gem 'oak'", "gem 'oak', source: 'https://gems.example.org/b'", "Gemfile manifest-in-sync error"},
	} {
		t.Run(name, func(t *testing.T) {
			files := ruletest.Files{}
			for path, text := range sound {
				files[path] = strings.Replace(text, c.old, c.new, 1)
			}
			locktest.Expect(t, files, strings.FieldsFunc(c.want, func(r rune) bool { return r == ',' })...)
		})
	}
}
