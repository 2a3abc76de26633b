package python_test

import (
	"testing"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks/python"
)

func TestFileNames(t *testing.T) {
	for file, want := range map[string]string{
		"alder_tools-1.0-py3-none-any.whl":       "",
		"Alder.Tools-1.0.0+cpu-py3-none-any.whl": "",
		"Alder-Tools-1.0.tar.gz":                 "",
		"alder-tools-1.0.linux-x86_64.tar.gz":    "",
		"alder_tools-1.0-py2.7.egg":              "",
		"download":                               "",
		"alder_tools-1.1-py3-none-any.whl":       "alder-tools 1.1",
		"alder_tools-1.0.1.tar.gz":               "alder-tools 1.0.1",
		"alder-tools-extra-1.0.zip":              "alder-tools-extra 1.0",
		"birch-1.0-py3-none-any.whl":             "birch 1.0",
	} {
		pkg := &model.Package{Name: model.Text{Value: "alder-tools"}, Version: model.Text{Value: "1.0"}, Artifacts: []model.Artifact{{ID: file}}}
		if python.CheckFileNames(pkg); pkg.Artifacts[0].Mismatch != want {
			t.Errorf("%s: got %q, want %q", file, pkg.Artifacts[0].Mismatch, want)
		}
	}
}
