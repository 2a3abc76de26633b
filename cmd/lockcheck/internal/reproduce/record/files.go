package record

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/rewrite"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
	"github.com/lockcheck/lockcheck/reporters"
)

// reportName is the report's name in an output directory.
const reportName = "report.json"

// PrepareOutput makes an output directory, so that a bad one is found before the rerun and not after.
func PrepareOutput(dir string) error {
	if _, err := os.Lstat(filepath.Join(dir, vaibify.Dir)); err == nil {
		return fmt.Errorf("%s is the root of a project, where %s is the author's; name another directory, or use --record",
			dir, vaibify.ReproducedPath)
	}
	return os.MkdirAll(dir, 0o777)
}

// Keep writes the report and the list of hashes to a directory, and returns their paths.
func (r *Report) Keep(dir string) ([]string, error) {
	report, err := r.naming(vaibify.ReproducedPath)
	if err != nil {
		return nil, err
	}
	list, name := filepath.Join(dir, vaibify.ReproducedPath), filepath.Join(dir, reportName)
	if err := rewrite.WriteNamed(list, r.hashList()); err != nil {
		return nil, err
	}
	return []string{list, name}, rewrite.WriteNamed(name, report)
}

// File adds a reproduction record to a clone, and returns its paths. It replaces no file.
func (r *Report) File(clone string) ([]string, error) {
	status := "failed"
	if r.ExitCode() == 0 {
		status = "passed"
	}
	list := path.Join(vaibify.ReproducedDir, r.stamp+"_"+status+".sha256")
	name := path.Join(vaibify.ReproductionsDir, r.stamp+"_"+r.Verdict+".json")
	report, err := r.naming(list)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(clone)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// The list goes first, so that no record ever names one that is not there.
	err = rewrite.Write(root, engine.Rewrite{Path: list, Data: r.hashList()}, engine.Rewrite{Path: name, Data: report})
	return []string{list, name}, err
}

// naming returns the JSON of a report whose list of hashes is at a path.
func (r *Report) naming(list string) ([]byte, error) {
	named := *r
	named.Reproduced = list
	var data bytes.Buffer
	err := reporters.WriteJSON(&data, named)
	return data.Bytes(), err
}

// hashList has one header line, and then a line for each of the manifest's.
func (r *Report) hashList() []byte {
	data := fmt.Appendf(nil, "%s as REPRODUCED by lockcheck at %s\n", vaibify.ManifestHeader, r.Created)
	for _, f := range r.Files {
		observed := ""
		if f.Observed != nil {
			observed = *f.Observed
		}
		data = fmt.Appendln(data, vaibify.ReproducedLine(observed, f.Path))
	}
	return data
}
