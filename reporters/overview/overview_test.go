package overview_test

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/lockcheck/lockcheck/reporters/overview"
	"github.com/lockcheck/lockcheck/reporters/page"
	"github.com/lockcheck/lockcheck/reporters/saved"
)

func written(t *testing.T, p page.Page, write func(page.Page, io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(p, &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// clean returns a repository that passes, but for a change.
func clean(name string, change func(*overview.Repository)) overview.Repository {
	r := overview.Repository{Name: name, Report: &saved.Report{Summary: saved.Summary{Files: 1}, Run: &saved.Run{FailOn: "error"}}}
	change(&r)
	return r
}

func warn(r *overview.Repository) {
	r.Findings, r.Summary.Warnings = []saved.Finding{{Severity: "warning"}}, 1
}

func TestOnlyAWholeCleanRunIsGreen(t *testing.T) {
	for i, test := range []struct {
		want   string
		change func(*overview.Repository)
	}{
		{"✅ **Passed**", func(*overview.Repository) {}},
		{"❌ **No report**", func(r *overview.Repository) { r.Err = errors.New("it is empty") }},
		{"❌ **Did not finish**", func(r *overview.Repository) { r.Run.Unfinished = []string{"no answer"} }},
		{"❌ **Failed**", func(r *overview.Repository) { warn(r); r.Run.FailOn = "warning" }},
		{"❔ **Nothing checked**", func(r *overview.Repository) { r.Summary.Files = 0 }},
		{"**Passed with remarks**", warn},
		{"**Passed with remarks**", func(r *overview.Repository) { r.Summary.Baselined = 1 }},
		{"**Passed with remarks**", func(r *overview.Repository) { r.Run.Paths = []string{"web"} }},
		{"**Passed with remarks**", func(r *overview.Repository) { r.Run.RulesOff = []string{"action-pin"} }},
		{"**Passed with remarks**", func(r *overview.Repository) { r.Run.Excluded = []string{"**/Dockerfile"} }},
		{"**Passed with remarks**", func(r *overview.Repository) {
			r.Run.Overrides = []saved.Override{{Paths: []string{"**"}, Disable: []string{"image"}}}
		}},
		{"**Passed with remarks**", func(r *overview.Repository) { r.Run = nil }},
	} {
		r := clean("shop", test.change)
		if out := written(t, overview.One(r), page.Page.WriteMarkdown); !strings.Contains(out, test.want) || strings.Contains(out, "✅") != (i == 0) {
			t.Errorf("want %s in\n%s", test.want, out)
		}
		out := written(t, overview.Many([]overview.Repository{clean("bank", func(*overview.Repository) {}), r}), page.Page.WriteMarkdown)
		if verdict := strings.Split(out, "\n")[2]; strings.Contains(verdict, "✅") != (i == 0) {
			t.Errorf("beside a clean repository, %s gives %s", test.want, verdict)
		}
		if shopFirst := strings.Index(out, "`shop`") < strings.Index(out, "`bank`"); shopFirst == (i == 0) {
			t.Errorf("%s is out of order in\n%s", test.want, out)
		}
	}
}

func TestMarkdownFitsAJobSummary(t *testing.T) {
	for name, test := range map[string]struct{ repositories, causes, places, length int }{
		"many places": {1, 2, 2000, 300}, "many causes": {1, 1500, 1, 300}, "long texts": {1, 100, 2, 6000}, "many repositories": {250, 12, 1, 500},
	} {
		var all []overview.Repository
		for i := range test.repositories {
			all = append(all, clean(fmt.Sprint("shop", i), func(r *overview.Repository) {
				r.Ignores = []saved.Ignore{{Rule: "action-pin", Reason: "the last word"}}
				for n := range test.causes * test.places {
					long := strings.Repeat("m", test.length)
					r.Findings = append(r.Findings, saved.Finding{Severity: "error", Cause: fmt.Sprint("cause ", n%test.causes), Message: long, Help: long})
				}
			}))
		}
		out := written(t, overview.Many(all), page.Page.WriteMarkdown)
		if len(out) > 1<<20 || len(out) < 50_000 {
			t.Errorf("%s: it has %d bytes", name, len(out))
		}
		if !strings.Contains(out, "more, which `--format html` shows") || strings.Count(out, "the last word") != test.repositories ||
			strings.Count(out, "<details>") != strings.Count(out, "</details>") {
			t.Errorf("%s: it is not cut cleanly, and ends\n%s", name, out[len(out)-500:])
		}
	}
}

func TestThePolicyAllowsOnlyTheStyleSheet(t *testing.T) {
	document, err := html.Parse(strings.NewReader(written(t, pagesWith(mark)[0], page.Page.WriteHTML)))
	if err != nil {
		t.Fatal(err)
	}
	var policy, style string
	for n := range document.Descendants() {
		if n.Data == "meta" && n.Attr[0].Val == "Content-Security-Policy" {
			policy = n.Attr[1].Val
		} else if n.Data == "style" {
			style = n.FirstChild.Data
		}
	}
	sum := sha256.Sum256([]byte(style))
	if !strings.HasPrefix(policy, "default-src 'none';") || !strings.HasSuffix(policy, "'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'") {
		t.Errorf("the policy is %q", policy)
	}
}

func TestACauseSaysWhatRepairsIt(t *testing.T) {
	fixed, pinned := saved.Finding{Fixable: true, Help: "fix it"}, saved.Finding{Pinnable: true, Help: "pin it"}
	manual, mute := saved.Finding{Path: "a", Line: 2, Help: "lock again"}, saved.Finding{Rule: "sample"}
	for want, findings := range map[string][]saved.Finding{
		"run `lockcheck pin`": {pinned, pinned},
		"run `lockcheck --fix` for 1 of them; run `lockcheck pin` for the rest":        {pinned, fixed},
		"run `lockcheck pin` for 1 of them; at `a:2` lock again (other places differ)": {pinned, manual},
		"lock again":                     {manual, manual},
		"see `lockcheck explain sample`": {mute},
	} {
		r := clean("shop", func(r *overview.Repository) {
			for _, f := range findings {
				f.Severity, f.Cause = "error", "the lock is old"
				r.Findings = append(r.Findings, f)
			}
		})
		if out := written(t, overview.One(r), page.Page.WriteMarkdown); !strings.Contains(out, "the lock is old\n\nRepair: "+want+"\n") {
			t.Errorf("want %s in\n%s", want, out)
		}
	}
}
