// Package envelope holds a published research project to what it claims. Each check is a method
// of [Subject]; the rules, the status report and a rerun all take their answers from them.
package envelope

import (
	"crypto"
	"errors"
	"fmt"
	"slices"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/checksum"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// A Level is how much a project claims.
type Level int

// The levels.
const (
	Project  Level = iota // there is a project
	Ready                 // somebody else can rerun it
	Attested              // its author has rerun it, and archived its image
	Level1
	Level2
	Level3
)

var levelNames = []string{"project", "ready", "attested", "1", "2", "3"}

// String returns the level as the configuration spells it.
func (l Level) String() string { return levelNames[l] }

// Includes reports whether a claim to this level is also one to another. Each level includes those
// below it, except that Levels 1 and 2 ask for no attestation.
func (l Level) Includes(other Level) bool {
	return other <= l && (other != Attested || l == Attested || l == Level3)
}

// The settings of the category.
var (
	LevelSetting = &engine.Setting{
		Owner: "envelope", Key: "level", Kind: engine.WordSetting, Choices: levelNames,
		Doc: "What the project is held to. By default `project`, `ready` once it has environment.json, `attested` once it has an attestation by lockcheck, and `3` with any other.",
	}
	ProjectSetting = &engine.Setting{
		Owner: "envelope", Key: "project", Kind: engine.WordSetting,
		Doc: "The name or path of the project that the envelope is for, where there are several.",
	}
)

// A Subject is an envelope and the project that it is taken to be for.
type Subject struct {
	*vaibify.Envelope
	Snapshot *engine.Snapshot
	// Project is nil if there is none. Checks pass over one that does not load.
	Project *vaibify.Project
	// Claimed is the level that it is held to, and ClaimedAt the setting or file that says so.
	Claimed   Level
	ClaimedAt engine.Span
	// Reported says whether a rule of that name reports its own findings, so that a check need not.
	Reported func(rule string) bool
}

// A Check returns what is wrong, or cannot be known, about one matter. It says nothing of a matter
// that depends on a file which is absent or unreadable: that is the concern of the file's own check.
type Check func(Subject) []engine.Finding

// errNoEnvelope says that a repository has no project.
var errNoEnvelope = errors.New("the repository has no " + vaibify.Dir + " directory, so it is not a published project; start one with `lockcheck envelope init`")

// Open returns the subject of a command: the project with a name or path, else the one that the
// configuration names, else the only one.
func Open(s *engine.Snapshot, name string) (Subject, error) {
	subject, ok := load(s)
	if !ok {
		return subject, errNoEnvelope
	}
	if name == "" {
		name = ProjectSetting.Get(s).Word
	}
	var err error
	if subject.Project, err = subject.Choose(name); errors.Is(err, vaibify.ErrSeveralProjects) {
		err = fmt.Errorf("%w; choose one with --project", err)
	}
	return subject, err
}

// Candidates returns a subject for each project that the envelope may be for: at least one, unless
// there is no envelope.
func Candidates(s *engine.Snapshot) []Subject {
	subject, ok := load(s)
	if !ok {
		return nil
	}
	if name := ProjectSetting.Get(s).Word; name != "" || len(subject.Projects) == 0 {
		subject.Project, _ = subject.Choose(name) // ProjectChosen reports the error
		return []Subject{subject}
	}
	var candidates []Subject
	for _, subject.Project = range subject.Projects {
		candidates = append(candidates, subject)
	}
	return candidates
}

func load(s *engine.Snapshot) (Subject, bool) {
	e := vaibify.Load.Get(s)
	if e == nil {
		return Subject{}, false
	}
	subject := Subject{Envelope: e, Snapshot: s, Reported: func(string) bool { return false }}
	setting, attestation, environment := LevelSetting.Get(s), s.File(vaibify.AttestationPath), s.File(vaibify.EnvironmentPath)
	switch {
	case setting.Set():
		subject.Claimed, subject.ClaimedAt = Level(slices.Index(levelNames, setting.Word)), setting.Span
	case e.Attestation != nil && e.Attestation.ByLockcheck:
		subject.Claimed, subject.ClaimedAt = Attested, attestation.Whole()
	case attestation != nil:
		subject.Claimed, subject.ClaimedAt = Level3, attestation.Whole()
	case environment != nil:
		subject.Claimed, subject.ClaimedAt = Ready, environment.Whole()
	}
	return subject, true
}

// loads reports whether there is a project whose content can be judged.
func (s Subject) loads() bool { return s.Project != nil && s.Project.Loads() }

// absent reports whether there is no file at a path, readable or not.
func (s Subject) absent(name string) bool { return s.Snapshot.File(name) == nil }

// observe hashes a file. Its entry in the manifest lets a checkout's own changes be told from an edit.
func (s Subject) observe(name string) checksum.Observation {
	var pinned string
	if entry := s.Pinned(name); entry != nil {
		pinned = entry.Hash.Digest
	}
	return checksum.Observe(s.Snapshot, name, crypto.SHA256, pinned)
}
