package gitlab

import (
	"encoding/base64"
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// repair returns the lookup that pins an include, or nil.
func repair(entry *tree.Node, ref *model.Reference) *engine.Lookup {
	switch {
	case ref.Pinned() || ref.Unresolved != "" || ref.Exempt != "" || !lookup.Literal(ref.Written):
		return nil
	case entry.Get("project") != nil && entry.Get("ref") == nil:
		return lookup.FillCommit(lookup.NextMember(ref.Written.Span, "ref: "), onInstance(ref.Name), "")
	case entry.Get("project") != nil:
		return lookup.FillCommit(lookup.InPlace(ref.Written.Span, ref.Written.Span, "#"), onInstance(ref.Name), ref.Tag)
	case entry.Get("component") != nil:
		return afterAt(ref, path.Dir(ref.Name))
	case entry.Get("integrity") != nil:
		return nil
	}
	if raw := lookup.FillRaw(ref.Written); raw != nil || entry.Get("remote") == nil {
		return raw
	}
	return lookup.FillHash(lookup.NextMember(ref.Written.Span, "integrity: sha256-"), ref.Name, base64.StdEncoding.EncodeToString)
}

// afterAt returns the lookup for what is written as NAME@REVISION, and kept in a project given as HOST/PATH.
func afterAt(ref *model.Reference, project string) *engine.Lookup {
	_, revision, _ := ref.Written.Cut("@")
	if revision.Value == "" || revision.Value == "~latest" || ref.Tag == "" || !lookup.Literal(revision) {
		return nil
	}
	var repository engine.Repository
	if host, name, _ := strings.Cut(project, "/"); strings.HasPrefix(strings.Trim(host, "${}"), "CI_SERVER_") {
		repository = onInstance(name)
	} else if !strings.Contains(project, "$") {
		repository.Address = "https://" + project
	}
	return lookup.FillCommit(lookup.InPlace(ref.Written.Span, revision.Span, "#"), repository, revision.Value)
}

func onInstance(project string) engine.Repository {
	if strings.Contains(project, "$") {
		return engine.Repository{}
	}
	return engine.Repository{Address: strings.Trim(project, "/"), OnGitLab: true}
}
