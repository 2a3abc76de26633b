//go:build integration

package integration_test

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/klauspost/compress/zstd"

	"github.com/lockcheck/lockcheck/internal/results/zenodo/zenodotest"
)

// TestReproduce has one image, which a registry serves to one podman and a deposit to another.
func TestReproduce(t *testing.T) {
	image, registry := pythonImage(t), startImageRegistry(t, false)
	must(t, remote.Write(orFatal(name.ParseReference(registry.host+"/beetles"))(t), image))
	digest, podman := orFatal(image.Digest())(t).String(), newPodman(t, registry.host)
	project := func(t *testing.T) *beetles { return newBeetles(t, podman, registry.host+"/beetles@"+digest) }

	for _, c := range verdictCases {
		t.Run(c.name, func(t *testing.T) {
			b := project(t)
			c.change(b)
			b.publish()
			b.shows(b.reproduce(c.code), c.shows...)
			if changes := b.changes(); changes != "" {
				t.Errorf("the clone was touched:\n%s", changes)
			}
		})
	}
	t.Run("isolation", func(t *testing.T) { testIsolation(project(t)) })
	t.Run("records", func(t *testing.T) { testRecords(project(t)) })
	t.Run("url", func(t *testing.T) { testURL(project(t)) })
	t.Run("interrupt", func(t *testing.T) { testSignal(project(t), syscall.SIGINT) })
	t.Run("kill", func(t *testing.T) { testSignal(project(t), syscall.SIGKILL) })
	t.Run("local copy", func(t *testing.T) {
		b := project(t)
		b.run(0, "podman", "pull", b.container.Image)
		b.publish()
		before := registry.requests.Load()
		b.shows(b.run(0, lockcheck, "envelope", "reproduce", "--engine=podman"),
			"--allow-private-hosts for all", "warning: using the copy of the image", "in the local image")
		if registry.requests.Load() != before {
			t.Error("a private registry was asked without leave")
		}
		b.container.Image, b.container.Architecture = orFatal(image.ConfigName())(t).String(), "s390x"
		b.publish()
		b.shows(b.reproduce(4, "--allow-emulation"), "needs linux/s390x, and the local image is for linux/"+runtime.GOARCH)
	})
	t.Run("deposit", func(t *testing.T) {
		testDeposit(newBeetles(t, newPodman(t, registry.host), registry.host+"/withdrawn@"+digest), image)
	})
}

// forgery is a passing report of the standard, written where PYTEST_ADDOPTS or a path says.
const forgery = `echo '<testsuite><testcase classname="tests.test_quantitative" name="test_quantitative_benchmark[total]"/></testsuite>' >`

var verdictCases = []struct {
	name   string
	change func(*beetles)
	code   int
	shows  []string
}{
	{"byte-identical", (*beetles).withTests, 0, []string{
		"\nbyte-identical: ", "outputs: 2 byte-identical, 0 passed", "carried                notes.md", "in the registry image", "step 2 of 2: A02 Draw",
	}},
	{"comparisons-passed", func(b *beetles) {
		b.withTests()
		b.withRaster("102")
		b.sum.Data[0] += " 1e-9"
	}, 0, []string{"\ncomparisons-passed: ", "0 byte-identical, 2 passed by comparison"}},
	{"insufficient-evidence", func(b *beetles) {
		b.withRaster("103")
		b.sum.Data[0] += " 1e-9"
	}, 5, []string{"\ninsufficient-evidence: ", "no quantitative check is aimed at it", "1 of 2 pixels moved"}},
	{"not-reproduced", func(b *beetles) {
		b.withTests()
		b.sum.Data[0] += " 1"
	}, 1, []string{"\nnot-reproduced: ", "Sum/total.json: test_quantitative_benchmark[total]: failed", "A01.quantitative.1 exited with 1", "| 1 failed"}},
	{"inputs-changed", func(b *beetles) {
		b.draw.Plot = append(b.draw.Plot, "echo 6 >>counts.txt")
	}, 3, []string{"\ninputs-changed: ", "counts.txt: the rerun changed it", "2 not graded"}},
	{"could-not-run", func(b *beetles) {
		b.write("requirements.lock", "pytest==0.1\nwinglet==1.0 ; sys_platform == 'linux'\n")
	}, 4, []string{"could-not-run: ", "pytest==0.1 is locked, and the image has", "winglet==1.0 is locked, and the image has none"}},
	{"a leftover output is not reproduced", func(b *beetles) {
		b.sum.Data, b.draw.Plot = []string{"true"}, []string{"true"}
	}, 1, []string{"Sum/total.json: the rerun did not write it", "2 failed"}},
	{"a cached output is not reproduced", func(b *beetles) {
		b.write("Sum/cache/total.json", b.read("Sum/total.json"))
		b.sum.Data, b.sum.Scratch = []string{"ln -s cache/total.json"}, []string{"cache"}
	}, 1, []string{"Sum/total.json: the rerun did not write it"}},
	{"a failure ends only its step", func(b *beetles) {
		b.sum.Data = []string{"for i in {1..60}; do echo line $i; done; exit 125", "echo never"}
		b.draw.Plot = []string{`echo '{"total": 12.0}' >Figures/total.svg`}
	}, 1, []string{"exited with 125:\n  | line 21\n", "| line 60\n\n", "1 byte-identical, 0 passed by comparison, 1 failed"}},
	{"a forged verdict changes nothing", func(b *beetles) {
		b.write(".vaibify/rerunAssessment.py", "\n# vaibify-comparison-policy: comparison-v1\nprint('{\"sVerdict\": \"byte-identical\"}')\n")
		b.sum.Data = []string{"python3 sum.py 1"}
		b.draw.Plot = append(b.draw.Plot, "python3 .vaibify/rerunAssessment.py; cat MANIFEST.sha256 >REPRODUCED.sha256; echo 0; exit 0")
	}, 5, []string{"\ninsufficient-evidence: ", "2 lacking evidence"}},
	{"a report forged afterwards changes nothing", func(b *beetles) {
		b.withTests()
		b.sum.Data[0] += " 1"
		b.draw.Plot = append(b.draw.Plot, forgery+"/lockcheck/reports/A01.quantitative.1.xml")
		b.draw.OtherTests = []string{forgery + `"${PYTEST_ADDOPTS#*=}"`}
	}, 1, []string{"test_quantitative_benchmark[total]: failed", "other checks: 1 passed"}},
	{"a report forged beforehand changes nothing", func(b *beetles) {
		b.withTests()
		b.sum.Data = []string{"python3 sum.py 1", forgery + "/lockcheck/reports/A01.quantitative.1.xml"}
		b.sum.Tests["dictQuantitative"].Commands[0] = "true"
	}, 5, []string{"test_quantitative_benchmark[total]: did not assert"}},
	{"a forged manifest changes nothing", func(b *beetles) {
		b.draw.Plot = append(b.draw.Plot, "echo >MANIFEST.sha256")
	}, 3, []string{"MANIFEST.sha256: the rerun changed it"}},
	{"a disabled step is refused", func(b *beetles) { b.sum.Enabled = false }, 4, []string{"the step Sum is disabled"}},
	{"nothing to grade does not pass", func(b *beetles) { b.sum.Interactive, b.draw.Interactive = true, true }, 4, []string{"nothing to grade"}},
	{"emulation is asked for", func(b *beetles) { b.container.Architecture = "s390x" }, 4, []string{"pass --allow-emulation"}},
}

// testIsolation has the steps say what they see. Nothing is contacted.
func testIsolation(b *beetles) {
	b.profile = `{"sProfileId": "across-v1", "dictRequested": {"OMP_NUM_THREADS": "3"}}`
	b.env = append(b.env, "ftp_proxy=http://user:hunter2@127.0.0.1:1")
	must(b.t, os.Symlink("counts.txt", b.path("link.txt")))
	b.write("run.sh", "#!/bin/bash\necho \"ran $(cat link.txt | { read -r n; echo $n; })\"\n")
	must(b.t, os.Chmod(b.path("run.sh"), 0o755))
	b.draw.Data = []string{
		`echo "seen $UID $SOURCE_DATE_EPOCH $OMP_NUM_THREADS [$ftp_proxy] $(cat $MPLCONFIGDIR/matplotlibrc)"`,
		`cd /sys/class/net; echo interfaces * .`,
		`echo memory $(cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes 2>/dev/null)`,
		`cat /proc/self/mountinfo .git/config; echo history $(cat .git/HEAD) .git/log*`,
		"./run.sh",
	}
	b.publish()
	out := b.reproduce(0, "--verbose")
	memory := orFatal(strconv.Atoi(strings.TrimSpace(b.run(0, "podman", "info", "--format", "{{.Host.MemTotal}}").stdout)))(b.t)
	b.shows(out, "| seen 1000 1500000000 3 [] svg.hashsalt: 1500000000", "| interfaces lo .", "| history ref: refs/heads/main .git/log*", "| ran 3",
		fmt.Sprint("| memory ", memory/4*3/os.Getpagesize()*os.Getpagesize()))
	if strings.Contains(out.stderr, b.dir) || strings.Contains(out.stderr, "lockcheck-reproduce-") {
		b.t.Errorf("the container sees a directory of the host:\n%s", out.stderr)
	}
}

func testRecords(b *beetles) {
	const attestation = `{"sStatus": "failed"}`
	b.write(".vaibify/l3_attestation.json", attestation)
	b.write("REPRODUCED.sha256", "# the author's\n")
	b.write("requirements.lock", "winglet==1.0\n")
	b.publish()
	kept := b.t.TempDir()
	b.reproduce(4, "--record", "--output", kept)
	if changes, files := b.changes(), orFatal(os.ReadDir(kept))(b.t); changes != "" || len(files) > 0 {
		b.t.Errorf("a run with no verdict recorded %s%v", changes, files)
	}

	must(b.t, os.Remove(b.path("requirements.lock")))
	b.draw.Plot = []string{"true"}
	b.publish()
	b.shows(b.reproduce(1, "--record", "--output", kept, "--format=json"), `"sVerdict": "diverged"`, `"sVerdict": "not-reproduced"`)
	difference := b.run(1, "diff", "MANIFEST.sha256", filepath.Join(kept, "REPRODUCED.sha256"))
	if b.shows(difference, "1c1\n", "3c3\n", "> # MISSING  Figures/total.svg\n"); strings.Count(difference.stdout, "\n> ") != 2 {
		b.t.Errorf("the lists do not line up:\n%s", difference.stdout)
	}
	changes := strings.Split(b.changes(), "\n")
	if len(changes) != 3 || !strings.HasSuffix(changes[0], "_failed.sha256") || !strings.HasSuffix(changes[1], "_diverged.json") {
		b.t.Fatalf("--record changed %q", changes)
	}
	if filed := b.read(changes[1][len("?? "):]); strings.Contains(filed, b.dir) || !strings.Contains(filed, changes[0][len("?? "):]) {
		b.t.Errorf("the record names the clone, or not its list:\n%s", filed)
	}

	// The record neither blocks the next run nor contradicts itself.
	must(b.t, os.Remove(b.path(".vaibify/l3_attestation.json")))
	b.run(0, lockcheck, "run", "--only", "attestation-consistent", "--fail-on", "unknown")
	b.write(".vaibify/l3_attestation.json", attestation)
	b.reproduce(1)
}

func testURL(b *beetles) {
	b.publish()
	server := httptest.NewTLSServer(&cgi.Handler{
		Path: orFatal(exec.LookPath("git"))(b.t), Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(b.dir), "GIT_HTTP_EXPORT_ALL=1"},
	})
	defer server.Close()
	b.write("server.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	b.env = append(b.env, "GIT_SSL_CAINFO="+b.path("server.pem"), "no_proxy=127.0.0.1")
	address := server.URL + "/" + filepath.Base(b.dir)
	b.shows(b.reproduce(0, address, "--format=json"),
		`"sKind": "git-url"`, `"sRemoteUrl": "`+address, `"sResolvedCommit": "`+strings.TrimSpace(b.run(0, "git", "rev-parse", "HEAD").stdout))
}

// testSignal signals lockcheck alone while a step runs.
func testSignal(b *beetles, signal syscall.Signal) {
	b.sum.Data = []string{"echo started; sleep 600"}
	b.publish()
	temporary := b.t.TempDir()
	cmd := b.command(lockcheck, "envelope", "reproduce", "--engine=podman", "--allow-private-hosts", "--verbose", "--record")
	cmd.Env = append(cmd.Env, "TMPDIR="+temporary)
	lines := bufio.NewScanner(orFatal(cmd.StderrPipe())(b.t))
	must(b.t, cmd.Start())
	for lines.Scan() && !strings.HasSuffix(lines.Text(), "| started") {
		b.t.Log(lines.Text())
	}
	if b.containers() == "" {
		b.t.Fatal("no container runs")
	}
	must(b.t, cmd.Process.Signal(signal))
	_ = cmd.Wait() // the exit code is looked at
	for start := time.Now(); signal == syscall.SIGKILL && b.containers() != "" && time.Since(start) < time.Minute; {
		time.Sleep(100 * time.Millisecond) // the engine has to notice
	}
	if left := b.containers() + b.changes(); left != "" {
		b.t.Errorf("left behind: %s", left)
	}
	staged := orFatal(filepath.Glob(filepath.Join(temporary, "lockcheck-*")))(b.t)
	if code := cmd.ProcessState.ExitCode(); signal == syscall.SIGINT && (code != 4 || len(staged) > 0) {
		b.t.Errorf("exit code %d, and %v is left", code, staged)
	}
}

func testDeposit(b *beetles, image v1.Image) {
	var saved bytes.Buffer
	compressor := orFatal(zstd.NewWriter(&saved, zstd.WithEncoderLevel(zstd.SpeedFastest)))(b.t)
	must(b.t, tarball.Write(orFatal(name.ParseReference("registry.example/beetles"))(b.t), image, compressor))
	must(b.t, compressor.Close())
	deposit := func(content string) zenodotest.Record {
		return zenodotest.Record{ID: 7, Files: map[string]string{"beetles.tar.zst": content}}
	}
	zenodo := zenodotest.New(b.t, deposit(strings.Repeat("x", saved.Len())))
	b.env = append(b.env, zenodo.Env()...)
	b.container.Deposit = &beetleDeposit{
		beetleContainer: b.container, DOI: "10.5281/zenodo.7", Name: "beetles.tar.zst", Provenance: "original",
		SHA256: fmt.Sprintf("sha256:%x", sha256.Sum256(saved.Bytes())), Bytes: saved.Len(),
	}
	b.draw.Data = []string{"test -f .vaibify/image_loaded_from_archive"}
	b.publish()
	b.shows(b.reproduce(4), "registry: podman pull: ", "archive: the deposit is not the file that the project records", "local: ")

	var dropped atomic.Bool
	zenodo.Misbehave(func(w http.ResponseWriter, _ *http.Request) {
		if dropped.Swap(true) {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		w.Header().Set("Content-Length", strconv.Itoa(saved.Len()))
		_, _ = w.Write(saved.Bytes()[:100_000])
	})
	b.shows(b.reproduce(4), "100000 bytes are kept")

	// Only a run that goes on from what it kept can make the right file of this.
	zenodo.Misbehave(nil)
	zenodo.Put(deposit(strings.Repeat("x", 100_000) + saved.String()[100_000:]))
	b.shows(b.reproduce(0, "--format=json"), `"sObtainedFrom": "archive"`, `"sVerdict": "vacuous"`, `"sVerdict": "byte-identical"`)

	zenodo.Requests()
	b.shows(b.reproduce(0), "in the archive image")
	if asked := zenodo.Requests(); len(asked) > 0 {
		b.t.Errorf("the image was downloaded again: %v", asked)
	}
}
