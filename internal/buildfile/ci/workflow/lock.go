package workflow

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// lockPath is where GitHub looks for the lock that `gh actions-lock` writes.
const lockPath = ".github/workflows/actions.lock"

var lockVersions = []string{"v0.0.1", "v0.0.2", "v0.0.3"}

// A lock has, for each workflow that it covers, the commit of each OWNER/REPOSITORY@REVISION.
type lock map[string]commits

type commits map[string]model.Text

var lockParser = &engine.Parser[lock]{Limit: tree.YAMLLimit, Parse: parseLock}

func parseLock(r *engine.Reading) (lock, error) {
	root, err := tree.YAML(r)
	version := root.Get("version")
	switch {
	case err != nil && (format.Damage(r) != nil || strings.Contains(r.Text, "dependencies:")):
		return nil, err
	case root.Get("workflows") == nil && root.Get("dependencies") == nil:
		return nil, engine.ErrOtherFormat // other tools have used the name
	case version == nil:
		return nil, r.Errorf(0, 0, "the lock has no version")
	}
	dependencies := commits{}
	for _, entry := range root.Get("dependencies").Members() {
		if _, commit, _ := entry.Get("commit").Text().Cut("-"); model.IsCommit(commit.Value) {
			dependencies[lockKey(entry.Key().Value)] = commit
		}
	}
	if !slices.Contains(lockVersions, version.Value()) {
		if r.Newer(version.Span()); len(dependencies) == 0 {
			return nil, engine.UnknownVersion(version.Span())
		}
	}
	locked := lock{}
	for _, workflow := range root.Get("workflows").Members() {
		own := commits{}
		for _, key := range workflow.Values() {
			if commit, ok := dependencies[lockKey(key)]; ok {
				own[lockKey(key)] = commit
			}
		}
		locked[workflow.Key().Value] = own
	}
	return locked, cmp.Or(root.Get("workflows").WantOrNull(tree.Map), root.Get("dependencies").WantOrNull(tree.Map))
}

// lockKey drops the commit that the first version appended to a key.
func lockKey(key string) string {
	key, _, _ = strings.Cut(key, ":")
	repository, revision, _ := strings.Cut(key, "@")
	return strings.ToLower(repository) + "@" + revision
}

// A coverage applies the lock to references.
type coverage struct {
	file *engine.File
	lock lock
	// unreadable says that there is a lock, but that what it covers is not known.
	unreadable bool
	// callers has the workflows that run each action, directly or not.
	callers map[*engine.File][]string
}

func loadLock(s *engine.Snapshot, files []*File) coverage {
	if !s.Listed(lockPath) {
		return coverage{}
	}
	file := s.File(lockPath)
	locked, ok := lockParser.Get(s, file)
	c := coverage{file: file, lock: locked, callers: map[*engine.File][]string{}}
	if !ok && file != nil {
		_, err := lockParser.Peek(file)
		c.unreadable = !errors.Is(err, engine.ErrOtherFormat)
	}
	actions := map[*engine.File]*File{}
	for _, f := range files {
		if f.Action {
			actions[f.File] = f
		}
	}
	for _, f := range files {
		if !f.Action {
			c.addCaller(s, f, actions)
		}
	}
	return c
}

func (c coverage) addCaller(s *engine.Snapshot, workflow *File, actions map[*engine.File]*File) {
	seen := map[*File]bool{nil: true}
	for queue := []*File{workflow}; len(queue) > 0; queue = queue[1:] {
		c.callers[queue[0].File] = append(c.callers[queue[0].File], workflow.File.Path)
		for _, used := range queue[0].uses() {
			if action := actions[localFile(s, used.Uses.Trim().Value)]; !seen[action] {
				seen[action] = true
				queue = append(queue, action)
			}
		}
	}
}

// apply pins a reference if each workflow that runs it has it in the lock.
func (c coverage) apply(f *File, ref *model.Reference) {
	if ref.Kind != model.Action || ref.Digest != "" || ref.Unresolved != "" {
		return
	}
	if c.unreadable {
		ref.Exempt = "actions.lock may cover it, but cannot be read"
		return
	}
	var commit model.Text
	for _, caller := range c.callers[f.File] {
		own, enrolled := c.lock[caller]
		if commit = own[ref.Source+"@"+ref.Tag]; commit.Value == "" {
			if enrolled { // an edit of the workflow alone would be refused at run time
				ref.Slot, ref.Lock = model.Slot{}, c.file.Whole()
			}
			return
		}
	}
	if commit.Value != "" {
		ref.Digest, ref.Lock, ref.Slot = strings.ToLower(commit.Value), commit.Span, model.Slot{}
	}
}
