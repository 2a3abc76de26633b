//go:build integration

package integration_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/klauspost/compress/zstd"

	"github.com/lockcheck/lockcheck/internal/results/zenodo/zenodotest"
)

// An orchard is a researcher's repository, with a Zenodo of its own.
type orchard struct {
	*sandbox
	zenodo *zenodotest.Server
}

const environmentFile = ".vaibify/environment.json"

// TestPublish starts from a Dockerfile, a lock and one script.
func TestPublish(t *testing.T) {
	s := newSandbox(t)
	s.env = append(s.env, newPodman(t, "registry.example")...)
	base := filepath.Join(t.TempDir(), "base.tar")
	must(t, tarball.WriteToFile(base, orFatal(name.ParseReference("registry.example/base"))(t), pythonImage(t)))
	s.run(0, "podman", "load", "--input", base)
	version := s.run(0, "/usr/bin/python3", "-B", "-c", "import pytest; print(pytest.__version__, end='')").stdout
	s.write("Dockerfile", "FROM registry.example/base\nCOPY requirements.lock /\n")
	s.write("requirements.lock", "pytest=="+version+"\n")
	s.write("count.py", "import json\njson.dump(sum(map(int, open('trees.csv'))), open('total.json', 'w'))\n")
	s.write("trees.csv", "4\n9\n")
	s.write("total.json", "13")
	s.write(".gitignore", ".env\n")
	s.write(".env", "ZENODO_TOKEN="+zenodotest.Token+"\n")
	s.write(".zenodo.json", `{"title": "Orchard", "upload_type": "software", "description": "Trees.", "creators": [{"name": "Example Lab"}]}`)
	s.commit()
	s.run(0, "git", "config", "user.email", "TEST@example.org")
	s.run(0, "podman", "build", "--quiet", "--pull=never", "--tag", "orchard", ".")
	s.run(0, lockcheck, "envelope", "init", "--name", "Orchard", "--run", "python3 count.py", "--input", "trees.csv", "--output", "total.json")
	wantText(t, s.run(0, lockcheck, "envelope", "capture", "--engine=podman", "orchard").stdout, "SOURCE_DATE_EPOCH=", "speed-v1")
	s.commit()

	t.Run("from nothing to a stranger", func(t *testing.T) { testWholePath(copyOrchard(t, s)) })
	t.Run("killed at each request", func(t *testing.T) { testKilled(copyOrchard(t, s)) })
	t.Run("detours", func(t *testing.T) { testDetours(copyOrchard(t, s)) })
	t.Run("an image that lacks the lock", func(t *testing.T) {
		o := copyOrchard(t, s)
		o.write("requirements.lock", "winglet==1.0\n")
		wantText(t, o.envelope(2, "capture", "orchard"), "winglet==1.0 is locked, and the image has none")
	})
}

func copyOrchard(t *testing.T, from *sandbox) orchard {
	o := orchard{newSandbox(t), zenodotest.New(t)}
	must(t, os.CopyFS(o.dir, os.DirFS(from.dir)))
	o.env = slices.Concat(from.env, o.zenodo.Env(),
		[]string{"ZENODO_TOKEN=" + zenodotest.Token, "LOCKCHECK_ALLOW_PRIVATE_HOSTS=true", "XDG_CACHE_HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir()})
	return o
}

// withPodman returns the arguments of an envelope command.
func withPodman(args ...string) []string {
	if args[0] == "capture" || args[0] == "reproduce" || slices.Contains(args, "image") {
		args = append(args, "--engine=podman")
	}
	return append([]string{"envelope"}, args...)
}

// envelope returns all that a command prints, which must not hold the token.
func (o orchard) envelope(code int, args ...string) string {
	o.t.Helper()
	out := o.run(code, lockcheck, withPodman(args...)...)
	if strings.Contains(out.stderr+out.stdout, zenodotest.Token) {
		o.t.Errorf("%v prints the token", args)
	}
	return out.stderr + out.stdout
}

func (o orchard) attest() {
	o.t.Helper()
	o.envelope(0, "seal")
	o.commit()
	wantText(o.t, o.envelope(0, "reproduce", "--attest"), "byte-identical: ")
	o.commit()
}

// wantDepositions holds Zenodo to the numbers of its published records and its drafts, and returns the newest.
func (o orchard) wantDepositions(published, drafts int) zenodotest.Deposition {
	o.t.Helper()
	all := o.zenodo.Depositions()
	if got := len(slices.DeleteFunc(slices.Clone(all), func(d zenodotest.Deposition) bool { return !d.Published })); got != published || len(all)-got != drafts {
		o.t.Fatalf("there are %d records and %d drafts, want %d and %d", got, len(all)-got, published, drafts)
	}
	return all[len(all)-1]
}

func doiOf(id int) string { return fmt.Sprint("10.5281/zenodo.", id) }

// stranger has an empty directory, an engine with no image, and no token.
func (o orchard) stranger() orchard {
	other := orchard{newSandbox(o.t), o.zenodo}
	other.env = slices.Concat(newPodman(o.t, "registry.example"), o.zenodo.Env(),
		[]string{"LOCKCHECK_ALLOW_PRIVATE_HOSTS=true", "XDG_CACHE_HOME=" + o.t.TempDir()})
	return other
}

func testWholePath(o orchard) {
	t, captured := o.t, o.read(environmentFile)
	wantText(t, o.envelope(0, "deposit", "image"), "nothing is published", "public for good", "uploaded 50%")
	if o.wantDepositions(0, 1); o.read(environmentFile) != captured {
		t.Error("a draft was recorded")
	}
	wantText(t, o.envelope(0, "deposit", "image", "--publish"), "is there already", "published the image as")
	image := o.wantDepositions(1, 0)
	wantText(t, o.read(environmentFile), `"sVersionDoi": "`+doiOf(image.ID), `"sConceptDoi": "`+doiOf(image.Concept))
	wantText(t, o.envelope(0, "capture", "orchard"), "no change to")
	o.attest()
	wantText(t, o.envelope(0, "status"), "held to the level `attested`", "Attested: yes")

	o.envelope(0, "deposit", "project")
	wantText(t, o.envelope(2, "deposit", "project", "--publish"), "not clean", "Orchard.json")
	o.commit()
	o.envelope(0, "deposit", "project", "--publish")
	project := o.wantDepositions(2, 0)
	want := "Dockerfile MANIFEST.sha256 Orchard.json count.py environment.json l3_attestation.json requirements.lock source.tar.gz total.json trees.csv"
	if got := strings.Join(slices.Sorted(maps.Keys(project.Files)), " "); got != want {
		t.Errorf("the deposit holds %s", got)
	}
	o.run(0, lockcheck, "run", "--only", "envelope", "--online", "--fail-on", "unknown")
	wantText(t, o.envelope(0, "status", "--online"), "met             Zenodo holds the envelope", "met             Zenodo holds an attestation")
	if holders := o.run(0, "grep", "-rlF", zenodotest.Token, ".").stdout; holders != "./.env\n" {
		t.Errorf("the token is in %s", holders)
	}

	stranger := o.stranger()
	wantText(t, stranger.envelope(4, "reproduce", doiOf(project.Concept)), "is a concept DOI", doiOf(project.ID))
	wantText(t, stranger.envelope(4, "reproduce", doiOf(image.ID)), "is the deposit of an image")
	wantText(t, stranger.envelope(0, "reproduce", doiOf(project.ID)),
		"Orchard at "+o.run(0, "git", "rev-parse", "HEAD").stdout[:12], "in the archive image", "byte-identical: ")
	if left := orFatal(os.ReadDir(stranger.dir))(t); len(left) > 0 {
		t.Errorf("the rerun left %v", left)
	}

	// A command changes, and the manifest does not.
	o.write(".vaibify/projects/Orchard.json", strings.Replace(o.read(".vaibify/projects/Orchard.json"), "count.py", "count.py; echo >>total.json", 1))
	o.commit()
	wantText(t, o.run(1, lockcheck, "run", "--only", "envelope").stdout, "a step's command or directory has changed", "reproduce --attest")
	o.envelope(5, "reproduce", "--attest")
	wantText(t, o.read(".vaibify/l3_attestation.json"), `"sStatus": "failed"`, `"sVerdict": "insufficient-evidence"`)
	o.commit()
	o.run(0, lockcheck, "run", "--only", "attestation-consistent", "--fail-on", "unknown")
	wantText(t, o.envelope(2, "deposit", "project", "--publish"), "the attested rerun failed")
	o.run(0, "git", "reset", "--quiet", "--hard", "HEAD~2")
	testGzip(o, image)
}

// testGzip swaps the image's deposit for the form that older projects have.
func testGzip(o orchard, image zenodotest.Deposition) {
	const file = "environment-image.tar.zst"
	old := image.Files[file]
	var packed bytes.Buffer
	compressor := orFatal(gzip.NewWriterLevel(&packed, gzip.BestSpeed))(o.t)
	orFatal(io.Copy(compressor, orFatal(zstd.NewReader(strings.NewReader(old)))(o.t)))(o.t)
	must(o.t, compressor.Close())
	o.zenodo.Put(zenodotest.Record{ID: image.ID, Files: map[string]string{"image.tar.gz": packed.String()}})
	o.write(environmentFile, strings.NewReplacer(file, "image.tar.gz", fmt.Sprint(": ", len(old)), fmt.Sprint(": ", packed.Len()),
		fmt.Sprintf("%x", sha256.Sum256([]byte(old))), fmt.Sprintf("%x", sha256.Sum256(packed.Bytes()))).Replace(o.read(environmentFile)))
	o.envelope(0, "seal")
	o.commit()
	must(o.t, os.Remove(o.path(".env")))
	wantText(o.t, o.stranger().envelope(0, "reproduce", o.dir), "in the archive image", "byte-identical: ")
}

// testKilled goes the whole way twice, the second time with new versions.
func testKilled(o orchard) {
	for round := range 2 {
		o.killAtEachRequest("deposit", "image", "--publish")
		image := o.wantDepositions(2*round+1, 0)
		wantText(o.t, o.read(environmentFile), `"sVersionDoi": "`+doiOf(image.ID))
		o.attest()
		o.killAtEachRequest("deposit", "project")
		o.wantDepositions(2*round+1, 1)
		o.commit()
		o.killAtEachRequest("deposit", "project", "--publish")
		project := o.wantDepositions(2*round+2, 0)
		var declared struct {
			DictRemotes struct {
				Zenodo struct{ ListRecords []struct{ SDoi string } }
			}
		}
		must(o.t, json.Unmarshal([]byte(project.Files["Orchard.json"]), &declared))
		if records := declared.DictRemotes.Zenodo.ListRecords; len(records) != round+1 || records[round].SDoi != doiOf(project.ID) {
			o.t.Errorf("%s declares %v", doiOf(project.ID), records)
		}
		if round == 0 {
			o.write("Dockerfile", o.read("Dockerfile")+"ENV EDITION=2\n")
			o.run(0, "podman", "build", "--quiet", "--pull=never", "--tag", "orchard:2", ".")
			wantText(o.t, o.envelope(0, "capture", "orchard:2"), "holds the earlier image")
		} else if all := o.zenodo.Depositions(); image.Concept != all[0].Concept || project.Concept != all[1].Concept {
			o.t.Error("the second deposits are no versions of the first")
		}
	}
}

// killAtEachRequest runs a command until it ends by itself. Each request that the command makes is
// its death twice: before Zenodo acts on it, and after, with the answer lost. A request is told from
// an equal one by the changes that Zenodo has had.
func (o orchard) killAtEachRequest(args ...string) {
	o.t.Helper()
	defer o.zenodo.Intercept(nil)
	deaths := map[string]int{}
	for runs := 0; ; runs++ {
		cmd := o.command(lockcheck, withPodman(args...)...)
		var printed bytes.Buffer
		var killed atomic.Bool
		cmd.Stdout, cmd.Stderr = &printed, &printed
		started := make(chan struct{})
		o.zenodo.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
			<-started
			request := r.Method + " " + r.URL.RequestURI()
			if r.Method == http.MethodGet {
				request += o.state()
			}
			switch deaths[request]++; deaths[request] {
			case 1:
			case 2:
				serve.ServeHTTP(httptest.NewRecorder(), r)
			default:
				serve.ServeHTTP(w, r)
				return
			}
			killed.Store(true)
			_ = cmd.Process.Kill() // its exit is looked at
			panic(http.ErrAbortHandler)
		})
		must(o.t, cmd.Start())
		close(started)
		if err := cmd.Wait(); err == nil && runs >= 4 {
			o.t.Logf("%v was killed %d times", args, runs)
			return
		} else if !killed.Load() || runs > 200 {
			o.t.Fatalf("%v after %d deaths: %v\n%s", args, runs, err, &printed)
		}
	}
}

// state sums up how far Zenodo has got.
func (o orchard) state() (text string) {
	for _, d := range o.zenodo.Depositions() {
		text += fmt.Sprint(" ", d.ID, d.Published, len(d.Files))
	}
	return text
}
