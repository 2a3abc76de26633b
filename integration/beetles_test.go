//go:build integration

package integration_test

import (
	"encoding/json"
	"image"
	"image/png"
	"os"
	"runtime"
	"strings"
	"testing"
)

// beetles is a published project: a person's notes, a step that sums counts and tests the sum, and
// a step that draws it. As it stands, it reproduces byte for byte.
type beetles struct {
	*sandbox
	Steps []*beetleStep `json:"listSteps"`
	Plots string        `json:"sPlotDirectory"`

	sum, draw *beetleStep
	container beetleContainer
	// profile is the environment's execution profile, as JSON.
	profile string
}

type beetleStep struct {
	Name        string                 `json:"sName"`
	Dir         string                 `json:"sDirectory"`
	Interactive bool                   `json:"bInteractive"`
	Enabled     bool                   `json:"bRunEnabled"`
	Inputs      []string               `json:"saInputDataFiles"`
	Data        []string               `json:"saDataCommands"`
	Outputs     []string               `json:"saOutputDataFiles"`
	Plot        []string               `json:"saPlotCommands"`
	Figures     []string               `json:"saPlotFiles"`
	Scratch     []string               `json:"saScratchDirs"`
	Tests       map[string]beetleTests `json:"dictTests"`
	OtherTests  []string               `json:"saTestCommands"`
}

type beetleTests struct {
	Commands  []string `json:"saCommands"`
	File      string   `json:"sFilePath"`
	Standards string   `json:"sStandardsPath"`
}

type beetleContainer struct {
	Image        string         `json:"sImageDigest"`
	Architecture string         `json:"sArchitecture"`
	Deposit      *beetleDeposit `json:"dictImageArchive,omitempty"`
}

type beetleDeposit struct {
	beetleContainer
	DOI        string `json:"sVersionDoi"`
	Name       string `json:"sTarballName"`
	SHA256     string `json:"sTarballSha256"`
	Bytes      int    `json:"iTarballBytes"`
	Provenance string `json:"sProvenance"`
}

func newBeetles(t *testing.T, env []string, pinned string) *beetles {
	b := &beetles{
		sandbox: newSandbox(t), Plots: "Figures", container: beetleContainer{Image: pinned, Architecture: runtime.GOARCH}, profile: "{}",
		sum: &beetleStep{
			Name: "Sum", Dir: "Sum", Enabled: true, Inputs: []string{"counts.txt"},
			Data: []string{"python3 sum.py"}, Outputs: []string{"total.json"},
		},
		draw: &beetleStep{
			Name: "Draw", Dir: ".", Enabled: true,
			Plot: []string{"cat {step:sum.total} >{sPlotDirectory}/total.svg"}, Figures: []string{"{sPlotDirectory}/total.svg"},
		},
	}
	b.Steps = []*beetleStep{{Name: "Notes", Dir: ".", Enabled: true, Interactive: true, Outputs: []string{"notes.md"}}, b.sum, b.draw}
	b.env = append(append(b.env, env...), "XDG_CACHE_HOME="+t.TempDir())
	must(t, os.CopyFS(b.dir, os.DirFS("testdata/beetles")))
	version := b.run(0, "/usr/bin/python3", "-B", "-c", "import pytest; print(pytest.__version__, end='')").stdout
	b.write("requirements.lock", "PyTest=="+version+"\nwinglet==1.0 ; sys_platform == 'win32'\n")
	return b
}

// withTests has pytest hold the sum to its standard.
func (b *beetles) withTests() {
	b.sum.Tests = map[string]beetleTests{"dictQuantitative": {
		Commands: []string{"python3 -m pytest -q tests"},
		File:     "Sum/tests/test_quantitative.py", Standards: "Sum/tests/quantitative_standards.json",
	}}
}

// withRaster has the project draw a grey image, which was published with the level 100.
func (b *beetles) withRaster(level string) {
	grey := image.NewGray(image.Rect(0, 0, 2, 1))
	grey.Pix = []byte{100, 100}
	var published strings.Builder
	must(b.t, png.Encode(&published, grey))
	b.write("Figures/grey.png", published.String())
	b.draw.Plot, b.draw.Figures = []string{"python3 draw.py {sPlotDirectory}/grey.png " + level}, []string{"Figures/grey.png"}
}

// publish seals the project and commits it.
func (b *beetles) publish() {
	b.t.Helper()
	b.write(".vaibify/projects/beetles.json", string(orFatal(json.Marshal(b))(b.t)))
	b.write(".vaibify/environment.json", `{"iSourceDateEpoch": 1500000000, "dictExecutionProfile": `+b.profile+
		`, "dictContainer": `+string(orFatal(json.Marshal(b.container))(b.t))+"}")
	b.run(0, lockcheck, "envelope", "seal")
	b.commit()
}

// reproduce reruns the project, and fails the test if that leaves a container.
func (b *beetles) reproduce(code int, args ...string) output {
	b.t.Helper()
	out := b.run(code, lockcheck, append([]string{"envelope", "reproduce", "--engine=podman", "--allow-private-hosts"}, args...)...)
	if left := b.containers(); left != "" {
		b.t.Errorf("containers are left: %s", left)
	}
	return out
}

func (b *beetles) containers() string { return b.run(0, "podman", "ps", "--all", "--quiet").stdout }

func (b *beetles) changes() string {
	return b.run(0, "git", "status", "--porcelain", "--ignored", "--untracked-files=all").stdout
}

// shows fails the test unless a run printed each text.
func (b *beetles) shows(out output, texts ...string) {
	b.t.Helper()
	wantText(b.t, out.stderr+out.stdout, texts...)
}
