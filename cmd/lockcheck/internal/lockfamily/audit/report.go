package audit

import (
	"bufio"
	"io"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/console"
)

// A Report is the outcome of an audit. It is also the command's JSON.
type Report struct {
	Version  int       `json:"version"`
	Surfaces []Surface `json:"surfaces"`
	// Stale has the acceptances that no advisory calls for any more.
	Stale []Stale `json:"stale"`
}

// A Surface is what was found in one set of locks.
type Surface struct {
	Name       string      `json:"name"`
	Audited    []Release   `json:"audited"`
	NotAudited []Unaudited `json:"notAudited"`
	Advisories []Advisory  `json:"advisories"`
}

// A Release is a package at its public version.
type Release struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// An Unaudited is a locked package that the advisory service cannot know.
type Unaudited struct {
	Name string `json:"name"`
	// Version is as locked, local tag included.
	Version string   `json:"version"`
	Lock    string   `json:"lock"`
	Source  string   `json:"source"`
	Hashes  []string `json:"hashes"`
	Audited bool     `json:"audited"`
	Reason  string   `json:"reason"`
}

// An Advisory is a known flaw of a release.
type Advisory struct {
	ID          string   `json:"id"`
	Aliases     []string `json:"aliases"`
	Package     string   `json:"package"`
	Version     string   `json:"version"`
	FixVersions []string `json:"fixVersions"`
	Accepted    bool     `json:"accepted"`
}

// A Stale is an acceptance on a surface where its advisory does not appear.
type Stale struct {
	ID      string `json:"id"`
	Package string `json:"package"`
	Surface string `json:"surface"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
}

// Fails reports whether an advisory is new, or an acceptance stale.
func (r *Report) Fails() bool { return r.unaccepted() > 0 || len(r.Stale) > 0 }

func (r *Report) unaccepted() (n int) {
	for _, surface := range r.Surfaces {
		for _, advisory := range surface.Advisories {
			if !advisory.Accepted {
				n++
			}
		}
	}
	return n
}

// WriteText writes the report for people. accepted is the file of accepted advisories, if there is one.
func (r *Report) WriteText(w io.Writer, accepted string, display func(string) string) error {
	out := bufio.NewWriter(w)
	say := console.Printer(out)
	list := "a file that audit.accepted names"
	if accepted != "" {
		list = display(accepted)
	}
	for _, surface := range r.Surfaces {
		say("%s: %d audited", surface.Name, len(surface.Audited))
		for _, skipped := range surface.NotAudited {
			say("  not audited: %s in %s", strings.TrimSpace(skipped.Name+" "+skipped.Version), display(skipped.Lock))
		}
		for _, advisory := range surface.Advisories {
			if advisory.Accepted {
				say("  accepted: %s in %s %s", advisory.ID, advisory.Package, advisory.Version)
				continue
			}
			say("  error: %s in %s %s is not accepted", advisory.ID, advisory.Package, advisory.Version)
			if len(advisory.FixVersions) == 0 {
				say("    help: no version fixes it; drop the package, or accept the advisory in %s", list)
			} else {
				say("    help: %s fixes it; run `lockcheck lock write --upgrade-package %s`, or accept it in %s",
					strings.Join(advisory.FixVersions, " or "), advisory.Package, list)
			}
		}
	}
	for _, stale := range r.Stale {
		say("%s:%d: error: %s in %s is accepted for %q, where it does not appear; remove that",
			display(stale.Path), stale.Line, stale.ID, stale.Package, stale.Surface)
	}
	say("advisories: %d new, %d stale", r.unaccepted(), len(r.Stale))
	return out.Flush()
}
