//go:build integration

package integration_test

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lockcheck/lockcheck/internal/results/zenodo/zenodotest"
)

// A publication is a project, pushed to a real git repository and deposited on a stand-in for Zenodo.
type publication struct {
	*sandbox
	zenodo         *zenodotest.Server
	image, project zenodotest.Record
	// bare is the pushed repository, and private makes its server ask for a password.
	bare    string
	private atomic.Bool
}

const mothsProject = ".vaibify/projects/moths.json"

func publishMoths(t *testing.T) *publication {
	t.Parallel()
	p := &publication{sandbox: newSandbox(t), bare: filepath.Join(t.TempDir(), "lantern", "moths")}
	must(t, os.CopyFS(p.dir, os.DirFS(filepath.Join(module, "internal/results/envelope/testdata/moths"))))
	p.write(mothsProject, strings.Replace(p.read(mothsProject), `"github":`, `"zenodo": {"sDoi": "10.5281/zenodo.52"}, "github":`, 1))
	p.run(0, "git", "init", "--quiet", "--bare", "--initial-branch=main", p.bare)
	p.push()

	p.image = zenodotest.Record{ID: 42, Concept: 41, Files: map[string]string{"moths.tar": "tarball"}}
	p.project = zenodotest.Record{ID: 52, Concept: 51, Files: map[string]string{}}
	for name := range strings.FieldsSeq(p.run(0, "git", "ls-files").stdout) {
		p.project.Files[path.Base(name)] = p.read(name)
	}
	p.zenodo = zenodotest.New(t, p.image, p.project)
	p.env = append(append(p.env, p.zenodo.Env()...), "GITHUB_SERVER_URL="+p.serveGit(), "GITHUB_ACTIONS=", "LOCKCHECK_ALLOW_PRIVATE_HOSTS=true")
	return p
}

func (p *publication) push() {
	p.commit()
	p.run(0, "git", "push", "--quiet", p.bare, "main")
}

// serveGit serves the bare repository through git's own backend, and its files as GitHub does.
func (p *publication) serveGit() string {
	mux := http.NewServeMux()
	mux.Handle("/", gitBackend(p.t, filepath.Dir(filepath.Dir(p.bare))))
	mux.HandleFunc("/lantern/moths/raw/{revision}/{path...}", func(w http.ResponseWriter, r *http.Request) {
		blob, err := exec.Command("git", "--git-dir", p.bare, "cat-file", "blob", r.PathValue("revision")+":"+r.PathValue("path")).Output()
		if err != nil {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write(blob)
	})
	return "http://" + serveOnLoopback(p.t, func(w http.ResponseWriter, r *http.Request) {
		if p.private.Load() {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// lint checks the exit code, and that the findings are one for each of the texts.
func (p *publication) lint(code int, want ...string) {
	p.t.Helper()
	out := p.run(code, lockcheck, "run", "--online", "--only", "ENV012,ENV013", "--format", "line").stdout
	missing := slices.ContainsFunc(want, func(text string) bool { return !strings.Contains(out, text) })
	if missing || strings.Count(out, "\n") != len(want) {
		p.t.Errorf("want findings with %q, got:\n%s", want, out)
	}
}

// status checks the exit code, and which of the criteria that need the network are in each state but "met".
func (p *publication) status(code int, notMet, unknown string, flags ...string) {
	p.t.Helper()
	var report struct {
		Levels []struct{ Criteria []struct{ ID, State string } }
	}
	out := p.run(code, lockcheck, append([]string{"envelope", "status", "--online", "--format", "json"}, flags...)...).stdout
	must(p.t, json.Unmarshal([]byte(out), &report))
	got := map[string]string{}
	for _, level := range report.Levels {
		for _, c := range level.Criteria {
			if strings.Contains(c.ID, "github") || strings.Contains(c.ID, "zenodo") || c.ID == "image-not-archived" {
				got[c.State] = strings.TrimSpace(got[c.State] + " " + c.ID)
			}
		}
	}
	if got["not-met"] != notMet || got["unknown"] != unknown {
		p.t.Errorf("want %q not met and %q unknown, got %q", notMet, unknown, got)
	}
}

const (
	inArchive = "zenodo-copy-matches envelope-not-in-zenodo-archive attestation-not-in-zenodo-archive"
	onZenodo  = "zenodo-archive-public zenodo-copy-matches image-not-archived envelope-not-in-zenodo-archive attestation-not-in-zenodo-archive"
)

func TestPublishedCopiesAgree(t *testing.T) {
	p := publishMoths(t)
	p.run(0, lockcheck, "run")
	p.run(0, lockcheck, "envelope", "status")
	if asked := p.zenodo.Requests(); len(asked) > 0 {
		t.Errorf("without --online, lockcheck asked for %q", asked)
	}
	p.lint(0)
	p.zenodo.Requests()
	p.status(0, "", "")
	asked := slices.Sorted(slices.Values(p.zenodo.Requests()))
	if len(slices.Compact(slices.Clone(asked))) != len(asked) || slices.Contains(asked, "/api/records/42/files/moths.tar/content") {
		t.Errorf("each thing must be asked for once, and the image never: %q", asked)
	}
}

func TestPublishedMirrorFallsBehind(t *testing.T) {
	p := publishMoths(t)
	p.write(mothsProject, strings.Replace(p.read(mothsProject), `"sRepo":`, `"sBranch": "main", "sRepo":`, 1))
	p.project.Files["moths.json"] = p.read(mothsProject)
	p.lint(1, "lantern/moths has another version of "+mothsProject)
	p.status(1, "github-copy-matches", "")
	p.push()
	p.lint(0)

	p.private.Store(true)
	p.lint(1, "lantern/moths is not public")
	p.status(1, "github-repository-public", "github-copy-matches envelope-not-in-github-mirror")

	// On a runner of GitHub Enterprise the mirror may be on github.com, which this proxy keeps out of reach.
	proxy := serveOnLoopback(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	p.env = append(p.env, "GITHUB_ACTIONS=true", "https_proxy=http://"+proxy, "no_proxy=127.0.0.1")
	p.lint(2, "unknown: the GitHub repository lantern/moths could not be checked")
}

func TestPublishedConceptDOI(t *testing.T) {
	p := publishMoths(t)
	// The recorded number is now that of the concept, and sConceptDoi does not give it away.
	p.zenodo = zenodotest.New(t, zenodotest.Record{ID: 43, Concept: 42, Files: p.image.Files}, p.project)
	p.env = append(p.env, p.zenodo.Env()...)
	p.lint(1, "record 42 leads to 10.5281/zenodo.43")
	p.status(1, "zenodo-archive-public image-not-archived", inArchive, "--record", "51")
}

func TestPublishedRestrictedRecord(t *testing.T) {
	p := publishMoths(t)
	p.image.Access, p.project.Access = "restricted", "restricted"
	p.zenodo.Put(p.image, p.project)
	p.lint(1, "record 42 is restricted", "record 52 is restricted")
	p.status(1, "zenodo-archive-public image-not-archived", inArchive)
	if asked := p.zenodo.Requests(); slices.ContainsFunc(asked, func(path string) bool { return strings.Contains(path, "/files/") }) {
		t.Errorf("a restricted record must withhold the comparison: %q", asked)
	}
}

func TestPublishedArchiveIsJudgedByItsOwnBytes(t *testing.T) {
	p := publishMoths(t)
	attestation := p.project.Files["l3_attestation.json"]
	p.project.Files["l3_attestation.json"] = attestation + "\n"
	p.lint(0)
	p.project.Files["l3_attestation.json"] = strings.Replace(attestation, `"passed"`, `"failed"`, 1)
	p.lint(1, "holds an attestation that did not pass")
	p.project.Files["l3_attestation.json"] = attestation
	p.project.Files["MANIFEST.sha256"] += "\n"
	p.lint(1, "has another version of MANIFEST.sha256", "holds an attestation of a manifest that it does not hold")
	delete(p.project.Files, "l3_attestation.json")
	p.status(1, "envelope-not-in-zenodo-archive attestation-not-in-zenodo-archive", "")
}

func TestPublishedRecordThatTheCloneDoesNotName(t *testing.T) {
	p := publishMoths(t)
	p.write(mothsProject, strings.Replace(p.read(mothsProject), "10.5281/zenodo.52", "", 1))
	p.project.Files["moths.json"] = p.read(mothsProject)
	p.push()
	p.lint(0, "unknown: the clone names no deposit")
	p.status(0, "", "zenodo-archive-public "+inArchive)
	p.status(0, "", "", "--record", "52")
	p.status(0, "", "", "--record", "10.5281/zenodo.52")
	p.run(2, lockcheck, "envelope", "status", "--online", "--record", "moths")
}

func TestPublishedWithNoAnswer(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"stalled": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"429": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		},
		"500":      func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) },
		"not JSON": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) },
	} {
		t.Run(name, func(t *testing.T) {
			p := publishMoths(t)
			p.zenodo.Misbehave(handler)
			p.status(2, "", onZenodo)
			most := map[string]int{"stalled": 2, "429": 1, "500": 2 * 4, "not JSON": 2}[name] // a server's fault is tried four times for each record
			if asked := p.zenodo.Requests(); len(asked) > most {
				t.Errorf("lockcheck went on asking: %q", asked)
			}
			p.lint(2, "unknown: the Zenodo record 42 could not be checked", "unknown: the Zenodo record 52 could not be checked")
		})
	}
}

func TestPublishedRedirectElsewhereIsNotFollowed(t *testing.T) {
	p := publishMoths(t)
	elsewhere := zenodotest.New(t, p.image, p.project)
	p.zenodo.Misbehave(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere.URL+r.URL.Path, http.StatusFound)
	})
	p.status(2, "", onZenodo)
	if asked := elsewhere.Requests(); len(asked) > 0 {
		t.Errorf("another server was asked for %q", asked)
	}
}
