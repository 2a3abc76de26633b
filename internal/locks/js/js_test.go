package js

import (
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
	"testing"

	"deps.dev/util/semver"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/engine/ruletest"
)

func TestPlainRangesAgreeWithTheLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	version := func() string { return fmt.Sprintf("%d.%d.%d", r.IntN(3), r.IntN(3), r.IntN(3)) }
	for range 2000 {
		have, wanted := version(), []string{"^", "~"}[r.IntN(2)]+version()
		constraint, err := semver.NPM.ParseConstraint(wanted)
		if got, decided := satisfiesPlainly(have, wanted); err != nil || !decided || got != constraint.Match(have) {
			t.Fatalf("%s in %s: got %t, decided %t, error %v", have, wanted, got, decided, err)
		}
	}
}

func TestSatisfies(t *testing.T) {
	for wanted, want := range map[string]bool{
		"": true, "latest": true, "next": true, "x": true, "1.x": true, "=1.4.0": true, "v1.4.0": true, ">= 1.2 < 2": true,
		"1.0.0 - 1.4": true, "^0.9 || ^1": true, "~>1.4": true, "^1.4.0-rc.1": true,
		"2": false, "1.4.1": false, "<1.4.0": false, "~1.3": false, "^0.9 || ^2": false,
	} {
		if got := Satisfies("1.4.0", wanted); got != want {
			t.Errorf("1.4.0 in %q: got %t", wanted, got)
		}
	}
}

func TestMismatch(t *testing.T) {
	const host = "https://npm.example.org"
	for _, c := range []struct{ path, name, version, want string }{
		{"/sloe/-/sloe-1.0.0.tgz?cache=0", "sloe", "1.0.0+build", ""},
		{"/sloe/-/sloe-1.02.0rc1.tgz", "sloe", "1.2.0-rc1", ""},
		{"/@hedge/sloe/-/1.0.0/sloe-1.0.0.tgz", "@hedge/sloe", "1.0.0", ""},
		{"/@hedge%2Fsloe/-/hedge-sloe-1.0.0.tgz", "@hedge/sloe", "1.0.0", ""},
		{"/files/8c1f.tgz", "sloe", "1.0.0", ""},
		{"/sloe/-/haw-1.0.0.tgz", "sloe", "1.0.0", "haw 1.0.0"},
		{"/haw/-/sloe-1.0.0.tgz", "sloe", "1.0.0", "haw 1.0.0"},
		{"/sloe/-/sloe-gin-1.0.0.tgz", "sloe", "1.0.0", "sloe-gin 1.0.0"},
		{"/sloe/-/sloe-1.0.0.tgz", "@hedge/sloe", "1.0.0", "sloe 1.0.0"},
		{"/sloe/-/../../haw/-/haw-1.0.0.tgz", "sloe", "1.0.0", "haw 1.0.0"},
		{"/haw/-/haw-1.0.0.tgz?/sloe/-/sloe-1.0.0.tgz", "sloe", "1.0.0", "haw 1.0.0"},
		{"/download/@hedge/haw/1.0.0/8c1f", "@hedge/sloe", "1.0.0", "@hedge/haw 1.0.0"},
	} {
		if got := Mismatch(host+c.path, c.name, c.version); got != c.want {
			t.Errorf("%s for %s %s: got %q, want %q", c.path, c.name, c.version, got, c.want)
		}
	}
}

func TestLocate(t *testing.T) {
	const commit = "0123456789abcdef0123456789abcdef01234567"
	for address, want := range map[string]model.Pin{
		"git+ssh://git@git.example.org/a/b.git#" + commit:                                  model.PinnedByCommit,
		"https://git.example.org/a/b.git#commit=" + commit:                                 model.PinnedByCommit,
		"github:a/b#" + commit:                                                             model.PinnedByCommit,
		"https://codeload.github.com/a/b/tar.gz/" + commit:                                 model.PinnedByCommit,
		"https://bitbucket.org/a/b/get/" + commit + ".tar.gz":                              model.PinnedByCommit,
		"https://gitlab.com/a/b/-/archive/" + commit + "/b.tar.gz":                         model.PinnedByCommit,
		"https://gitlab.com/api/v4/projects/a%2Fb/repository/archive.tar.gz?sha=" + commit: model.PinnedByCommit,
		"https://codeload.github.com/a/b/tar.gz/main":                                      model.Unpinned,
		"https://files.example.org/a/b/tar.gz/" + commit:                                   model.Unpinned,
		"a/b#main":           model.Unpinned,
		"file:../b.tgz":      model.PinnedLocally,
		"exec:./generate.js": model.PinUnknown,
	} {
		var pkg model.Package
		if Locate(&pkg, model.Text{Value: address}, nil, true); pkg.Pin() != want {
			t.Errorf("%s: got %s, want %s", address, pkg.Pin(), want)
		}
	}
}

func TestOverrideTarget(t *testing.T) {
	for selector, want := range map[string]string{
		"a": "a", "a@": "a", "@s/a@^1": "@s/a", "a@>=1 <2": "a", "a@1 || >2": "a", "p@1>@s/a@2": "@s/a",
		"**/a": "a", "@s/p/**/@s/a": "@s/a", "p@npm:1/a": "a", "a@https://files.example.org/a.tgz": "a",
	} {
		if got := OverrideTarget(selector); got != want {
			t.Errorf("%s: got %q, want %q", selector, got, want)
		}
	}
}

func TestMembers(t *testing.T) {
	files := ruletest.Files{"web/package.json": "{}", "web/p/bare/package.json": "{}", "web/y/a/package.yaml": "name: a"}
	for _, dir := range []string{"p/a", "p/b", "p/.cache", "q/x", "q/x/test", "q/x/test/t", "q/x/node_modules/z", "q/bower_components/c"} {
		files[path.Join("web", dir, ManifestName)] = `{"name": "member", "version": "1.0.0"}`
	}
	files["web/n/a/package.json"], files["web/n/a/in/package.json"] = `{"workspaces": ["in"]}`, "{}"
	for _, c := range []struct {
		tool        Membership
		globs, want string
	}{
		{NpmMembers, "./p/*/ !p/b .", "p/a p/bare"},
		{NpmMembers, "p/* !p/b p/b", "p/a p/b p/bare"},
		{NpmMembers, "p/!(b|bare)", "p/a"},
		{NpmMembers, "p/@(a|b) p/.*", "p/.cache p/a p/b"},
		{NpmMembers, "q/** !**/test/**", "q/bower_components/c q/x"},
		{NpmMembers, "n/* y/*", "n/a"},
		{PnpmMembers, "p/* !p/b p/b", "p/a p/bare"},
		{PnpmMembers, "q/** !q/x/test y/*", "q/x q/x/test/t y/a"},
		{ClassicMembers, "p/* !p/b", "p/a p/b"},
		{BerryMembers, "q/** !q/x/test", "q/bower_components/c q/x"},
		{BerryMembers, "n/*", "n/a n/a/in"},
		{BunMembers, "p/*", "p/a p/b"},
		{BunMembers, "p/* !p/* p/a", "p/a"},
	} {
		var dirs []string
		for _, project := range c.tool.Projects(files.Snapshot(), "web", strings.Fields(c.globs))[1:] {
			dirs = append(dirs, project.Dir)
		}
		if got := strings.Join(dirs, " "); got != c.want {
			t.Errorf("tool %d with %s: got %q, want %q", c.tool, c.globs, got, c.want)
		}
	}
}

func TestOtherRevision(t *testing.T) {
	const repository = "git+https://git.example.org/hedge/sloe.git"
	commit := strings.Repeat("8c1f", 10)
	locked := &model.Package{Version: model.Text{Value: "1.2.0"}, Source: model.Source{Revision: model.Text{Value: commit}}}
	for fragment, want := range map[string]bool{
		"#v1": false, "#" + commit: false, "#8c1f8c1": false, "#semver:^1": false, "": true, "#v2": true, "#semver:^2": true,
	} {
		if got := otherRevision(ParseSpec(repository+fragment), ParseSpec(repository+"#v1"), locked); got != want {
			t.Errorf("%q after #v1: got %t", fragment, got)
		}
	}
}

func TestMayOverlap(t *testing.T) {
	for other, want := range map[string]bool{"^1.4.0": true, "<1.2.1 || 3": true, "latest": true, "": true, "^2": false, "<1.2.0": false} {
		if got := MayOverlap("^1.2.0", other); got != want {
			t.Errorf("^1.2.0 and %q: got %t", other, got)
		}
	}
}
