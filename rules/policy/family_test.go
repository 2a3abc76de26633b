package policy_test

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/locks/python/lockpolicy"
	"github.com/lockcheck/lockcheck/rules/general"
	"github.com/lockcheck/lockcheck/rules/lock"
	"github.com/lockcheck/lockcheck/rules/policy"
)

func family(t testing.TB) ruletest.Files {
	files, dir := ruletest.Files{}, os.DirFS("../../fixtures/policy-valid/fourteen-locks")
	err := fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(dir, name)
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func lint(t *testing.T, files ruletest.Files) []engine.Finding {
	return ruletest.Lint(t, files, slices.Concat(general.Rules(), lock.Rules(), policy.Rules())...)
}

func TestLargeFamilyIsCleanWithEitherLineEnd(t *testing.T) {
	files := family(t)
	if locks := inputs.Locks.Get(files.Snapshot()); len(locks) != 14 {
		t.Errorf("%d locks were read", len(locks))
	}
	for _, ending := range []string{"\n", "\r\n"} {
		for name, text := range files {
			files[name] = strings.ReplaceAll(text, "\n", ending)
		}
		if findings := lint(t, files); len(findings) > 0 {
			t.Errorf("with %q:\n%s", ending, ruletest.Format(findings))
		}
	}
}

// Each kind of damage, done to any of the files that it fits, is reported by one rule only.
func TestOneCauseHasOneRule(t *testing.T) {
	const hashes = `( \\\n    --hash=\S+)+\n`
	sound, random := family(t), rand.New(rand.NewPCG(3, 4))
	for name, damage := range map[string]struct{ files, old, new, rule string }{
		"inherited pin dropped":      {`(runtime|root)\.txt`, `gridsound==\S+` + hashes, "", "cumulative-subset"},
		"inherited pin moved":        {`root\.txt`, `trainloop==2.3`, "trainloop==2.4", "cumulative-subset"},
		"shared direct pin moved":    {`root\.txt`, `pagepress==5.1`, "pagepress==4.0", "shared-pin"},
		"pin of two layers moved":    {`root\.txt|audit\.txt`, `verspec==7.2`, "verspec==7.3", "shared-pin"},
		"shared hash replaced":       {`root\.txt`, `(pagepress==5.1 \\\s+--hash=sha256:)\w{8}`, "${1}00000000", "shared-pin"},
		"shared hash cut short":      {`root\.txt|docs-req`, `(pagepress==5.1 \\\s+--hash=sha256:)\w`, "$1", "hash-format"},
		"shared hash dropped":        {`root\.txt|docs-req`, `(pagepress==5.1)` + hashes, "$1\n", "hash-present"},
		"shared pin made a range":    {`root\.txt|docs-req`, `pagepress==`, "pagepress>=", "exact-pin"},
		"pin repeated":               {`locks/`, `(?m)^[\w-]+==\S+` + hashes, "$0$0", "duplicate-pin"},
		"direct pin dropped":         {`root\.txt`, `graph-parts==\S+` + hashes, "", "manifest-in-sync"},
		"direct URL moved":           {`root\.txt`, `models\.example`, "mirror.example", "manifest-in-sync"},
		"platforms drift apart":      {`root\.txt`, `checker==6.0`, "checker==6.1", "audit-surface"},
		"header dropped":             {`locks/`, `^(#.*\n)+`, "", "lock-header"},
		"input line dropped":         {`locks/`, `# input: .*\n`, "", "input-digest"},
		"comment in an input":        {`\.in$`, `^`, "# why\n", "input-digest"},
		"extra index in a lock":      {`locks/`, `\n\n`, "\n\n--extra-index-url http://other.example/simple\n", "source-binding"},
		"stowaway in a closed lock":  {`bootstrap\.txt`, `\n\n`, "\n\nbirch==1.0 --hash=sha256:" + strings.Repeat("a", 64) + "\n", "stray-entry"},
		"unfinished merge":           {`locks/|\.in$|\.toml$`, `^`, "<<<<<<< ours\n", "well-formed"},
		"misspelt key in the policy": {`lock-policy`, `extends`, "extend", "policy-valid"},
	} {
		fits, old := regexp.MustCompile(damage.files), regexp.MustCompile(damage.old)
		paths := slices.DeleteFunc(slices.Sorted(maps.Keys(sound)), func(path string) bool {
			return !fits.MatchString(path) || !old.MatchString(sound[path])
		})
		if len(paths) == 0 {
			t.Errorf("%s fits no file", name)
		}
		for _, path := range paths {
			files := maps.Clone(sound)
			matches := old.FindAllStringSubmatchIndex(files[path], -1)
			at := matches[random.IntN(len(matches))]
			files[path] = string(old.ExpandString([]byte(files[path][:at[0]]), damage.new, files[path], at)) + files[path][at[1]:]
			findings := lint(t, files)
			if len(findings) == 0 || slices.ContainsFunc(findings, func(f engine.Finding) bool { return f.Rule.Name != damage.rule }) {
				t.Errorf("%s in %s should be for %s alone:\n%s", name, path, damage.rule, ruletest.Format(findings))
			}
		}
	}
}

func TestAnyAbsentFileIsForTheInventoryAlone(t *testing.T) {
	sound := family(t)
	for _, path := range lockpolicy.LoadFamily.Get(sound.Snapshot()).Paths() {
		files := maps.Clone(sound)
		delete(files, path)
		if !inputs.UnderPolicy(files.Snapshot()) {
			continue
		}
		findings := lint(t, files)
		if len(findings) == 0 || slices.ContainsFunc(findings, func(f engine.Finding) bool { return f.Rule.Name != "lock-inventory" }) {
			t.Errorf("without %s:\n%s", path, ruletest.Format(findings))
		}
	}
}

// No text in place of any one file may crash a rule.
func FuzzFamily(f *testing.F) {
	sound := family(f)
	paths := slices.Sorted(maps.Keys(sound))
	for i, path := range paths {
		f.Add(uint8(i), sound[path])
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		files := maps.Clone(sound)
		files[paths[int(which)%len(paths)]] = text
		for _, finding := range lint(t, files) {
			if at := finding.Span; at.Start > at.End || at.End > len(at.File.Text()) {
				t.Errorf("%s: %q is placed at %d to %d", at.File.Path, finding.Message, at.Start, at.End)
			}
		}
	})
}
