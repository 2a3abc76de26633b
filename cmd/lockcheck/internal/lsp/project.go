package lsp

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"strings"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/baseline"
	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/workspace"
	"github.com/lockcheck/lockcheck/engine"
)

// A project is a repository in which a document has been opened.
type project struct {
	*workspace.Workspace
	// spelling is the root as the editor writes it, which may be through a link.
	spelling  string
	documents map[string]*document // by path
	// due says that it must be linted again, and relist that files may have come or gone.
	due, relist bool
	watched     watchList

	accepted  baseline.Baseline
	result    *engine.Result
	published map[string][]diagnostic // by URI
	lastError string
}

func (s *server) addProject(ctx context.Context, place workspace.Place) error {
	options := s.options
	options.Root, options.Shallow = place.Root, place.Loose // a note in the home directory must not have all of that walked
	options.Editing = true
	w, err := workspace.Attach(ctx, options)
	if err == nil {
		s.projects[place.Root] = &project{Workspace: w, spelling: place.Root, documents: map[string]*document{}, watched: watchList{}}
	}
	return err
}

func (p *project) spellAs(name, relative string) {
	if root, ok := strings.CutSuffix(name, filepath.FromSlash("/"+relative)); ok {
		p.spelling = root
	}
}

func (p *project) uri(name string) string {
	if doc := p.documents[name]; doc != nil {
		return doc.uri
	}
	return uriOf(filepath.Join(p.spelling, filepath.FromSlash(name)))
}

func (p *project) stale() bool { return p.watched.changed() || p.Snapshot.Stale() }

// lint brings the snapshot up to date, runs the rules and returns the diagnostics that changed.
// A bad configuration or baseline becomes a diagnostic, and the last good one stays in force.
func (p *project) lint(ctx context.Context) ([]publication, error) {
	p.due = false
	errs := []error{p.update(), p.Configure()}
	if accepted, err := baseline.Read(p.Snapshot.File(baseline.Name)); err == nil {
		p.accepted = accepted
	} else {
		errs = append(errs, err)
	}
	var err error
	if p.result, err = p.run(ctx, p.Snapshot); err == nil {
		err = p.result.Err
	}
	errs = append(errs, err)
	p.watch()

	var problems []*engine.Problem
	for i, err := range errs {
		if problem, ok := errors.AsType[*engine.Problem](err); ok {
			problems, errs[i] = append(problems, problem), nil
		}
	}
	return p.publications(problems), errors.Join(errs...)
}

func (p *project) run(ctx context.Context, s *engine.Snapshot) (*engine.Result, error) {
	job := p.Job()
	job.Snapshot = s
	result, err := engine.Run(ctx, job)
	if err == nil {
		p.accepted.Apply(result)
	}
	return result, err
}

// update makes a snapshot that shares all unchanged files with the last one.
func (p *project) update() (err error) {
	refreshed := p.relist || p.stale()
	if p.relist = false; refreshed {
		p.watched.renew() // before listing, so that a change in between is seen next time
		var fresh *engine.Snapshot
		if fresh, err = p.Snapshot.Refresh(); err == nil {
			p.Snapshot = fresh
		}
	}
	overlay := engine.Overlay{}
	for name, doc := range p.documents {
		if doc.edited || refreshed {
			overlay[name], doc.edited = []byte(doc.text), false
		}
	}
	p.Snapshot = p.Snapshot.With(overlay)
	return err
}

// watch adds what shows that files have come or gone: git's index, and the directories of the
// files that were read.
func (p *project) watch() {
	p.watched.add(p.Root, filepath.Join(p.Root, ".gitignore"), filepath.Join(p.Top(), ".git", "index"))
	if named := p.NamedConfig(); named != "" {
		p.watched.add(named)
	}
	for _, name := range p.Snapshot.Recognised() {
		for dir := path.Dir(name); dir != "." && p.watched.add(filepath.Join(p.Root, filepath.FromSlash(dir))); {
			dir = path.Dir(dir)
		}
	}
}

// isNews keeps one lasting error from being shown at every keystroke.
func (p *project) isNews(err error) bool {
	last := p.lastError
	if p.lastError = ""; err != nil {
		p.lastError = err.Error()
	}
	return err != nil && p.lastError != last
}
