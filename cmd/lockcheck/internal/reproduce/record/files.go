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
	list := r.stamped(vaibify.ReproducedDir, ".sha256")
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

// Attest makes the report the attestation of a clone, and returns the paths that it wrote.
func (r *Report) Attest(clone string) ([]string, error) {
	a := attestation{
		Schema: vaibify.AttestationSchema, Status: r.status(), Verdict: r.Assessment.Verdict, Attested: r.Created,
		ManifestDigest: r.ManifestDigest, StepsDigest: r.steps, Image: r.Source.Image, Report: *r,
	}
	a.Reproduced = vaibify.ReproducedPath
	var data bytes.Buffer
	if err := reporters.WriteJSON(&data, a); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(clone)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// In this order, no file names one that is not there yet, and the history has whatever gets replaced.
	files := []engine.Rewrite{
		{Path: r.stamped(vaibify.ReproducedDir, ".sha256"), Data: r.hashList()},
		{Path: vaibify.ReproducedPath, Data: r.hashList()},
		{Path: r.stamped(vaibify.HistoryDir, ".json"), Data: data.Bytes()},
		{Path: vaibify.AttestationPath, Data: data.Bytes()},
	}
	var names []string
	for i, file := range files {
		if old, err := root.ReadFile(file.Path); err == nil {
			files[i].Old = engine.NewFile(file.Path, old)
		}
		names = append(names, file.Path)
	}
	return names, rewrite.Write(root, files...)
}

func (r *Report) status() string {
	if r.ExitCode() == 0 {
		return "passed"
	}
	return "failed"
}

// stamped returns the path of the report's file in a directory of history.
func (r *Report) stamped(dir, extension string) string {
	return path.Join(dir, r.stamp+"_"+r.status()+extension)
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
