package lsp

import (
	"context"
	"errors"
	"os"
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
	options workspace.Options
	// hadGit says that the root had a .git when it was attached.
	hadGit bool
	// spelling is the root as the editor writes it, which may be through a link.
	spelling  string
	documents map[string]*document // by path
	// due says that it must be linted again, and relist that files may have come or gone.
	due, relist bool
	watched     watchList

	// accepted was read from baselineFile, and holds until that changes or files come and go.
	accepted     *baseline.History
	baselineFile *engine.File

	result    *engine.Result
	published map[string][]diagnostic // by URI
	lastError string
}

func (s *server) addProject(ctx context.Context, place workspace.Place) error {
	options := s.options
	options.Root, options.Shallow = place.Root, place.Loose // a note in the home directory must not have all of that walked
	options.Editing = true
	p := &project{options: options, spelling: place.Root, documents: map[string]*document{}, watched: watchList{}}
	err := p.attach(ctx)
	if err == nil {
		s.projects[place.Root] = p
	}
	return err
}

// attach opens the directory that is at the root, in place of any that was there before.
func (p *project) attach(ctx context.Context) error {
	options, hasGit := p.options, p.hasGit()
	options.Shallow = options.Shallow && !hasGit
	w, err := workspace.Attach(ctx, options)
	if err != nil {
		return err
	}
	if p.Workspace != nil {
		p.Close()
	}
	p.Workspace, p.hadGit, p.accepted, p.relist = w, hasGit, nil, p.Workspace != nil
	return nil
}

func (p *project) hasGit() bool {
	_, err := os.Lstat(filepath.Join(p.options.Root, ".git"))
	return err == nil
}

// replaced reports whether another repository is at the root, as after a new clone or a git init.
func (p *project) replaced() bool {
	now, err := os.Stat(p.Root)
	if err != nil {
		return false
	}
	held, err := p.Dir.Root().Stat(".")
	return err != nil || !os.SameFile(held, now) || p.hasGit() != p.hadGit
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
	if p.replaced() {
		if err := p.attach(ctx); err != nil {
			return nil, err
		}
	}
	errs := []error{p.update(), p.Configure(), p.readBaseline(ctx)}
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

// readBaseline keeps the history that it has where it can, so that a keystroke starts no git.
func (p *project) readBaseline(ctx context.Context) error {
	file := p.Snapshot.File(baseline.Name)
	if file != nil && file == p.baselineFile {
		return nil
	}
	b, err := baseline.Read(file)
	if err == nil {
		p.accepted, p.baselineFile = b.Recorded(ctx, p.Workspace, ""), file
	}
	return err
}

func (p *project) run(ctx context.Context, s *engine.Snapshot) (*engine.Result, error) {
	job := p.Job()
	job.Snapshot = s
	result, err := engine.Run(ctx, job)
	if err == nil {
		baseline.Apply(result, p.accepted.Follow(result))
	}
	return result, err
}

// update makes a snapshot that shares all unchanged files with the last one.
func (p *project) update() (err error) {
	refreshed := p.relist || p.stale()
	if p.relist = false; refreshed {
		p.watched.renew() // before listing, so that a change in between is seen next time
		p.baselineFile = nil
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
	p.watched.add(p.ConfigPaths...)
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
