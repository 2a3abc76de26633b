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
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// addRemotes records the bases, files and charts that a kustomization fetches.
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
	for _, chart := range k.charts {
		if !slices.ContainsFunc(chart.copies, func(dir string) bool { return r.snapshot.Beside(k.file, dir+"/Chart.yaml") != nil }) {
			declared.Add(u, chart.Declaration)
		}
	}
}

// A pulledChart is an entry of helmCharts. It is fetched unless the repository has one of its copies.
type pulledChart struct {
	declared.Declaration
	copies []string
}

func readPulledCharts(root *tree.Node) (charts []pulledChart) {
	home := cmp.Or(root.Get("helmGlobals", "chartHome").Value(), "charts")
	for _, item := range root.Get("helmCharts").Items() {
		url, name, version := item.Get("repo").Text(), item.Get("name").Value(), item.Get("version").Text()
		if url.Value == "" {
			continue
		}
		copies := []string{path.Join(home, name), path.Join(home, name+"-"+version.Value, name)}
		url.Value = strings.TrimSuffix(url.Value, "/") + "/" + name
		if version.Value != "" && strings.Count(version.Value, ".") < 2 && strings.Trim(version.Value, "v0123456789.") == "" {
			version.Value += ".x" // as Helm reads it
		}
		charts = append(charts, pulledChart{declared.Declaration{By: model.ByVersion, URL: url, Revision: version, Help: "set `version` to one release"}, copies})
	}
	return charts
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
	d := declared.InQuery(model.ByCommit, declared.WithScheme(entry), cmp.Or(ref, declared.Parameter(entry, "version")), "ref=")
	d.Source = repositoryOf(d.URL.Value)
	return d
}

// repositoryOf leaves out the directory, which starts after OWNER/NAME unless the address marks the place.
func repositoryOf(address string) string {
	root := declared.Root(address)
	if project, rest, onAzure := strings.Cut(root, "/_git/"); onAzure {
		name, _, _ := strings.Cut(rest, "/")
		return project + "/_git/" + name
	}
	if root != format.WithoutQuery(address) || strings.HasSuffix(root, ".git") {
		return root
	}
	return declared.Project(root)
}
