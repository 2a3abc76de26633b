package kubernetes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
)

// addRemotes records the bases and files that a kustomization fetches.
func (r *renderer) addRemotes(u *usage.Usage, k *kustomization) {
	entries := slices.Concat(k.resources, k.components, k.transformers, k.otherFiles)
	for _, p := range slices.Concat(k.patches, k.latePatches) {
		entries = append(entries, p.path)
	}
	for _, entry := range entries {
		if isRemote(entry.Value) && r.find(k, entry) == nil {
			declared.Add(u, remote(entry))
		}
	}
}

func isRemote(entry string) bool {
	host, _, _ := strings.Cut(strings.ToLower(entry), "/")
	return !strings.ContainsAny(entry, " \n") &&
		(strings.Contains(entry, "://") || host == "github.com" || strings.Contains(host, ":") || strings.Contains(entry, "?ref="))
}

// remote tells a repository from a file by its address. kustomize itself tries one and then the other.
func remote(entry model.Text) declared.Declaration {
	if strings.HasPrefix(entry.Value, "git::") {
		entry = entry.Slice(len("git::"), len(entry.Value))
	}
	ref := declared.Parameter(entry, "ref")
	scheme, location, _ := strings.Cut(format.WithoutQuery(entry.Value), "://")
	isFile := format.IsYAML(location) || path.Ext(location) == ".json"
	isRepository := ref.Value != "" || slices.Contains([]string{"github.com", "gitlab.com", "bitbucket.org"}, format.Host(location)) ||
		strings.Contains(location, "//") || strings.Contains(location+"/", ".git/") || strings.Contains(location, "/_git/")
	if strings.HasPrefix(scheme, "http") && (isFile || !isRepository) {
		return declared.Declaration{URL: entry, Help: "commit a copy of the file, or use an address that names a full commit: kustomize takes no checksum"}
	}
	return declared.InQuery(model.ByCommit, declared.WithScheme(entry), cmp.Or(ref, declared.Parameter(entry, "version")), "ref=")
}
