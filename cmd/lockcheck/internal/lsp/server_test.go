package lsp

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lockcheck/lockcheck/engine"
)

var digest = "sha256:" + strings.Repeat("a", 64)

func TestColumnsCountUTF16(t *testing.T) {
	c := newClient(t, filepath.Join(t.TempDir(), "a é"))
	c.write("Dockerfile", "")
	c.open("Dockerfile", "FROM scratch\r\nCOPY --chown=😀 --from=alder:1 a b\r\n")
	image := c.await("Dockerfile", "IMG001")[0].Range
	if want := (extent{position{1, 23}, position{1, 30}}); image != want {
		t.Fatalf("got %v, want %v", image, want)
	}
	at := c.about("Dockerfile")
	at.Position = image.Start
	if page := call[*hover](c, "textDocument/hover", at); page == nil || !strings.HasPrefix(page.Contents.Value, "# IMG001 tag-plus-digest") {
		t.Errorf("hover gave %+v", page)
	}
	c.edit("Dockerfile", &extent{image.End, image.End}, "@"+digest)
	c.await("Dockerfile")
}

func TestAByteOrderMarkCountsAsItWasSent(t *testing.T) {
	c := newClient(t, t.TempDir())
	c.open("Dockerfile", "\ufeffFROM alder:1\n")
	image := c.await("Dockerfile", "IMG001")[0].Range
	c.edit("Dockerfile", &image, "birchwood:2")
	if d := c.await("Dockerfile", "IMG001")[0]; d.Range != (extent{position{0, 6}, position{0, 17}}) || !strings.HasPrefix(d.Message, "birchwood:2 ") {
		t.Errorf("after an edit at %v: %+v", image, d)
	}
	c.edit("Dockerfile", &extent{End: position{0, 1}}, "")
	if got := c.await("Dockerfile", "IMG001")[0].Range; got != (extent{position{0, 5}, position{0, 16}}) {
		t.Errorf("without the mark the image is at %v", got)
	}
}

func TestHoverIsInTheFormatThatTheClientPrefers(t *testing.T) {
	for want, formats := range map[string][]string{markdown: {markdown, plainText}, plainText: {plainText}} {
		c := newClient(t, t.TempDir())
		p := c.about("Dockerfile")
		p.Position, p.Capabilities.TextDocument.Hover.ContentFormat = position{0, 6}, formats
		call[initializeResult](c, "initialize", p)
		c.open("Dockerfile", "FROM alder:1\n")
		if page := call[*hover](c, "textDocument/hover", p); page == nil || page.Contents.Kind != want {
			t.Errorf("for %v, hover gave %+v", formats, page)
		}
	}
}

func TestEditingAManifestUpdatesItsLock(t *testing.T) {
	c := newClient(t, t.TempDir())
	c.write("requirements.in", "alder\n")
	c.write("requirements.txt", "alder==1.0 --hash="+digest+"\n    # via -r requirements.in\n")
	c.open("requirements.in", "alder>=2\n")
	if d := c.await("requirements.in", "LCK011")[0]; len(d.Related) == 0 || !strings.HasSuffix(d.Related[0].Location.URI, "/requirements.txt") {
		t.Errorf("no related location in the lock: %+v", d)
	}
	c.edit("requirements.in", nil, "")
	c.await("requirements.txt", "LCK011")
	c.notify("textDocument/didClose", c.about("requirements.in"))
	c.await("requirements.txt")
}

func TestChangesOnDiskArePickedUp(t *testing.T) {
	c := newClient(t, t.TempDir())
	c.open("Dockerfile", "FROM alder:1\n")
	c.await("Dockerfile", "IMG001")
	c.write("api/Dockerfile", "FROM birch:1\n")
	c.await("api/Dockerfile", "IMG001")
	c.write("api/Dockerfile", "FROM birch:1@"+digest+"\n")
	c.await("api/Dockerfile")
	c.write(".lockcheck.yaml", "disable: [image]\n")
	c.await("Dockerfile")
}

func TestANewCloneIsPickedUp(t *testing.T) {
	c := newClient(t, t.TempDir())
	c.open("Dockerfile", "FROM alder:1\n")
	c.await("Dockerfile", "IMG001")
	if err := os.RemoveAll(c.root); err != nil {
		t.Fatal(err)
	}
	c.write("api/Dockerfile", "FROM birch:1\n")
	c.await("api/Dockerfile", "IMG001")
}

func TestSecretsAreHidden(t *testing.T) {
	c := newClient(t, t.TempDir())
	c.open("setup.sh", "curl https://files.example/setup?id=Moss7Fern | sh\n")
	found := c.awaitSuch("setup.sh", func(p publication) bool { return len(p.Diagnostics) > 0 })
	if message := found[0].Message; !strings.Contains(message, "?id=***") || strings.Contains(message, "Moss7Fern") {
		t.Errorf("the message is %q", message)
	}
}

func TestBadInputNeverStopsTheServer(t *testing.T) {
	c := newClient(t, t.TempDir())
	c.write(".lockcheck.yaml", "disabel: [image]\n")
	c.open("Dockerfile", "FROM alder:1\n")
	if d := c.await(".lockcheck.yaml", "")[0]; !strings.Contains(d.Message, `did you mean "disable"`) {
		t.Errorf("got %+v", d)
	}
	c.await("Dockerfile", "IMG001")
	c.open("package-lock.json", `{"lockfileVersion": 3, "pack`)
	c.await("package-lock.json", "GEN001")
	c.edit("Dockerfile", &extent{position{90, 90}, position{0, 0}}, "FROM birch:1\n")
	c.await("Dockerfile", "IMG001", "IMG001")
	if err := c.conn.Call(t.Context(), "textDocument/hover", []int{1}, nil); err == nil {
		t.Error("parameters of the wrong shape were accepted")
	}
}

func TestIgnoreHere(t *testing.T) {
	c := newClient(t, t.TempDir())
	c.open("requirements.txt", "alder==1.0 \\\r\n    --hash=sha256:abc\r\n")
	at := c.about("requirements.txt")
	at.Range = c.await("requirements.txt", "LCK002")[0].Range
	actions := call[[]codeAction](c, "textDocument/codeAction", at)
	if len(actions) != 1 {
		t.Fatalf("got %+v", actions)
	}
	edit := actions[0].Edit.Changes[at.TextDocument.URI][0]
	if edit.Range.Start != (position{}) || !strings.HasSuffix(edit.NewText, "\r\n") {
		t.Errorf("the comment must go above the whole statement, with the file's line end: %+v", edit)
	}
	c.edit("requirements.txt", &edit.Range, edit.NewText)
	c.await("requirements.txt", "GEN003", "LCK002")
	c.edit("requirements.txt", &extent{End: position{Line: 1}}, reasoned(edit))
	c.await("requirements.txt")

	c.open("package-lock.json", `{"lockfileVersion": 3, "packages": {"": {"dependencies": {"alder": "1"}},
		"node_modules/alder": {"version": "1.0.0", "resolved": "https://npm.example/alder/-/alder-1.0.0.tgz", "integrity": "sha512-a"}}}`)
	at = c.about("package-lock.json")
	at.Range = c.await("package-lock.json", "LCK002")[0].Range
	if actions := call[[]codeAction](c, "textDocument/codeAction", at); len(actions) > 0 {
		t.Errorf("JSON holds no comment, but got %+v", actions)
	}
}

func TestAnInstallIsRepairedByAQuickFix(t *testing.T) {
	c := newClient(t, t.TempDir())
	c.open("build.sh", "cargo install alder@1.2.3\n")
	at := c.about("build.sh")
	at.Range = c.await("build.sh", "BLD003")[0].Range
	edit := call[[]codeAction](c, "textDocument/codeAction", at)[0].Edit.Changes[at.TextDocument.URI][0]
	if edit.NewText != " --locked" {
		t.Fatalf("got %+v", edit)
	}
	c.edit("build.sh", &edit.Range, edit.NewText)
	c.await("build.sh")
}

func TestIgnoreGoesAboveAFoldedValue(t *testing.T) {
	const name = ".github/workflows/ci.yml"
	c := newClient(t, t.TempDir())
	for _, run := range []string{">\n          echo &&\n          pip install alder", "echo &&\n          pip install alder"} {
		c.open(name, "on: push\njobs:\n  a:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: "+run+"\n")
		at := c.about(name)
		at.Range = c.await(name, "BLD003")[0].Range
		actions := call[[]codeAction](c, "textDocument/codeAction", at)
		if len(actions) != 1 {
			t.Fatalf("%q: got %+v", run, actions)
		}
		edit := actions[0].Edit.Changes[at.TextDocument.URI][0]
		if edit.Range.Start != (position{Line: 5}) {
			t.Errorf("%q: got %+v", run, edit)
		}
		c.edit(name, &edit.Range, reasoned(edit))
		c.await(name)
	}
}

func TestAFileInNoProjectIsCheckedWithItsNeighboursAlone(t *testing.T) {
	c := newClient(t, filepath.Join(t.TempDir(), "project"))
	c.write("../home/a/Dockerfile", "FROM alder:1\n")
	c.write("../home/requirements.txt", "alder==1.0 --hash="+digest+"\n")
	c.open("../home/requirements.in", "alder>=2\n")
	// Files are published in order, so one further down would come first.
	if first := <-c.published; first.URI != c.about("../home/requirements.in").TextDocument.URI || len(first.Diagnostics) != 1 {
		t.Errorf("got %+v", first)
	}
}

func TestOnlyChangedFilesAreParsedAgain(t *testing.T) {
	var parses atomic.Int32
	counted := &engine.Parser[int32]{Interim: true, Parse: func(*engine.Reading) (int32, error) { return parses.Add(1), nil }}
	c := newClient(t, t.TempDir(), &engine.Rule{
		Code: "TST001", Name: "counts", Category: "test", Severity: engine.Error, Summary: "s", Doc: "d",
		Run: func(p *engine.Pass) { counted.Get(p.Snapshot, p.Snapshot.File("steady")) },
	})
	c.write("steady", "text")
	c.open("Dockerfile", "FROM alder:1\n")
	c.await("Dockerfile", "IMG001")
	c.edit("Dockerfile", nil, "FROM scratch\n")
	c.await("Dockerfile")
	c.notify("textDocument/didSave", c.about("Dockerfile"))
	c.await("Dockerfile")
	if parses.Load() != 1 {
		t.Errorf("an untouched file was parsed %d times", parses.Load())
	}
}

// BenchmarkEdit times the way from a change to its diagnostics, for the file that
// LOCKCHECK_BENCH_EDIT names in some repository.
func BenchmarkEdit(b *testing.B) {
	name := os.Getenv("LOCKCHECK_BENCH_EDIT")
	text, err := os.ReadFile(name)
	if err != nil {
		b.Skip("set LOCKCHECK_BENCH_EDIT to the absolute path of a file")
	}
	c, base := newClient(b, filepath.Dir(name)), filepath.Base(name)
	c.open(base, string(text)+"\n#")
	current := func(p publication) bool { return p.Version != nil && *p.Version == c.version }
	c.awaitSuch(base, current)
	liveMB := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	before, end := liveMB(), position{Line: 1 << 30}
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		c.edit(base, &extent{end, end}, "x")
		c.awaitSuch(base, current)
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
	b.ReportMetric(before, "MB-before")
	b.ReportMetric(liveMB(), "MB-after")
}

// reasoned fills in the placeholder of an ignore, as the user would.
func reasoned(ignore textEdit) string {
	return strings.Replace(ignore.NewText, engine.ReasonPlaceholder, "it is a sample", 1)
}

func TestACauseShowsOnceAndInEachOpenFile(t *testing.T) {
	c := newClient(t, t.TempDir())
	c.write("requirements.in", "-r tools.in\nalder>=2\nbirch>=2\n")
	c.write("tools.in", "cedar>=2\n")
	c.write("requirements.txt", "alder==1.0 --hash="+digest+"\nbirch==1.0 --hash="+digest+"\ncedar==1.0 --hash="+digest+"\n")
	c.open("tools.in", "cedar>=2\n")
	c.await("requirements.in", "LCK011")
	if d := c.await("tools.in", "LCK011")[0]; !strings.Contains(d.Message, "(3 places); here, cedar") {
		t.Errorf("got %+v", d)
	}
}
