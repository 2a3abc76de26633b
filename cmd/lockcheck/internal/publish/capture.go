package publish

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/container"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/obtain"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/reproduce/rerun"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// Places in the environment file.
const (
	archivePointer = "/dictContainer/dictImageArchive"
	lineagePointer = "/dictContainer/dictImageArchiveLineage"
)

type recordedProfile struct {
	ID        string            `json:"sProfileId"`
	Requested map[string]string `json:"dictRequested"`
	Level     string            `json:"sRequiredLevel"`
	FloorKeys []string          `json:"listFloorKeys"`
}

// depositNames are the names by which a deposit of an image is known.
type depositNames struct {
	DOI        string          `json:"sVersionDoi"`
	ConceptDOI string          `json:"sConceptDoi"`
	Service    vaibify.Service `json:"sZenodoService"`
}

// Capture pins an image that one of some engines holds, once it has been held to the lock.
func (a Author) Capture(ctx context.Context, engines []string, name string) error {
	if err := a.check(); err != nil {
		return err
	}
	profile, known := vaibify.Released(a.Subject.Project.ProfileID())
	if !known {
		return fmt.Errorf("lockcheck does not know the profile %s; write speed-v1 or across-v1 in %s", a.Subject.Project.ProfileID(), a.Subject.Project.File.Path)
	}
	epoch, err := a.epoch(ctx)
	if err != nil {
		return err
	}
	containers, err := container.Find(ctx, engines)
	if err != nil {
		return err
	}
	image, err := containers.Inspect(ctx, name)
	if err != nil {
		return fmt.Errorf("%w\nbuild the image first, as with `%s build --tag NAME .`, or name the engine that holds it with --engine", err, containers.Program)
	}
	architecture, linux := strings.CutPrefix(image.Platform, "linux/")
	if !linux {
		return fmt.Errorf("the image is for %q, and a rerun needs one for Linux", image.Platform)
	}
	if err := (rerun.Job{Subject: a.Subject, Engine: containers, Image: obtain.Result{Image: image}, Say: a.Say}).CheckImage(ctx); err != nil {
		return err
	}
	pin := image.ID
	if strings.Contains(name, "@sha256:") {
		pin = name
	}
	d := edit(a.Subject.Snapshot, vaibify.EnvironmentPath)
	set(d, "/sSchemaVersion", "1")
	set(d, "/iSourceDateEpoch", epoch)
	recordProfile(d, a.Subject.Environment, profile)
	a.recordImage(d, pin, architecture)
	changed, err := d.save(a.Workspace)
	if err != nil {
		return err
	}
	verb := "wrote"
	if !changed {
		verb = "no change to"
	}
	a.Tell("%s %s: %s for %s", verb, vaibify.EnvironmentPath, pin, image.Platform)
	settings := []string{fmt.Sprint("SOURCE_DATE_EPOCH=", epoch)}
	for _, key := range slices.Sorted(maps.Keys(profile.Requested)) {
		settings = append(settings, key+"="+profile.Requested[key])
	}
	a.Tell("a rerun has the profile %s, and sets %s; make the outputs in this image, with the same", profile.ID, strings.Join(settings, " "))
	a.Tell("next: once they are made, run `lockcheck envelope seal`, commit, and try `lockcheck envelope reproduce` before you deposit anything")
	return nil
}

// epoch keeps the time that is recorded, since outputs were made under it.
func (a Author) epoch(ctx context.Context) (int64, error) {
	if e := a.Subject.Environment; e != nil && e.Epoch > 0 {
		return e.Epoch, nil
	}
	epoch, err := a.Workspace.Git.HeadTime(ctx)
	if err != nil {
		return 0, fmt.Errorf("the epoch is the time of the last commit, so commit your files first\n%w", err)
	}
	return epoch, nil
}

func recordProfile(d *document, old *vaibify.Environment, p vaibify.Profile) {
	const pointer = "/dictExecutionProfile"
	if d.has(pointer) && old.Profile.ID == p.ID && old.Profile.SameSettings(p) && len(old.Profile.Faults) == 0 {
		return
	}
	recorded := recordedProfile{ID: p.ID, Requested: map[string]string{}, Level: p.Level, FloorKeys: append([]string{}, p.FloorKeys...)}
	maps.Copy(recorded.Requested, p.Requested)
	set(d, pointer, recorded)
}

func (a Author) recordImage(d *document, pin, architecture string) {
	set(d, "/dictContainer/sImageDigest", pin)
	set(d, "/dictContainer/sArchitecture", architecture)
	set(d, "/dictContainer/bLocalImageOnly", !strings.Contains(pin, "@"))
	d.remove("/dictContainer/sUnpinnedReason")
	old := a.Subject.Environment
	if old == nil {
		return
	}
	if old.HostMode.File != nil {
		d.remove("/sMode")
	}
	if archive := old.Archive; archive != nil && (archive.Image.Value != pin || archive.Architecture.Value != architecture) {
		d.remove(archivePointer)
		set(d, lineagePointer, depositNames{archive.DOI, archive.ConceptDOI, archive.Service()})
		a.Say("%s holds the earlier image, so this one needs a deposit of its own", archive.DOI)
	}
}
