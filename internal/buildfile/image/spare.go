package image

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file keeps digests away from images whose tag is meant to change what is pulled.

// SpareOwn leaves the deployments of an image that the repository publishes. Their tag follows its builds or is raised with each release.
func SpareOwn(s *engine.Snapshot, references []*model.Reference, builds []usage.Build) {
	deployed := func(ref *model.Reference) bool { return lacksDigest(ref) && ref.Site == model.InDeployment }
	if !slices.ContainsFunc(references, deployed) {
		return
	}
	built, projects := builtNames(builds), ownProjects(s)
	for _, ref := range references {
		_, project, _ := strings.Cut(ref.Source, "/")
		if deployed(ref) && (built[ref.Source] || projects[project]) {
			ref.Obstacle = "if this is the repository's own image, a digest would hold it at an old build: have each release write the digest, " +
				"or put `# lockcheck:ignore tag-plus-digest REASON` above it; if not, add @sha256:… to it"
		}
	}
}

// builtNames returns the sources of the images that are built under a name with a namespace.
func builtNames(builds []usage.Build) map[string]bool {
	built := map[string]bool{}
	for _, build := range builds {
		names := build.Published
		if build.Dockerfile != nil { // and not just another tag for an image from elsewhere
			names = slices.Concat(names, build.Tags)
		}
		for _, tagged := range names {
			if name, _ := format.CutTag(tagged); strings.Contains(name, "/") {
				built[canonical(name)] = true
			}
		}
	}
	return built
}

// ownProjects returns each OWNER/NAME that the README treats as its own, by a link to pages that no one shows of another project.
// Most workflows take the name of their image from that of the repository, which no file holds.
func ownProjects(s *engine.Snapshot) map[string]bool {
	const readme = "README.md"
	const ownPages argv.Set = "actions workflows graphs commits stargazers"
	projects := map[string]bool{}
	if !s.Listed(readme) || s.Absent(readme) || s.File(readme) == nil {
		return projects
	}
	for _, link := range strings.Split(s.File(readme).Text(), "//github.com/")[1:] {
		parts := strings.Split(strings.ToLower(link[:strings.IndexAny(link+" ", " \t\r\n\"')?#>")]), "/")
		if len(parts) > 2 && ownPages.Has(parts[2]) {
			projects[parts[0]+"/"+parts[1]] = true
		}
	}
	return projects
}

// SpareRewritten leaves the images in which a command replaces the tag. A digest would stay, and overrule the new tag.
func SpareRewritten(s *engine.Snapshot, references []*model.Reference, jobs []*model.Job) {
	if !slices.ContainsFunc(references, lacksDigest) {
		return
	}
	rewrites := rewritesIn(s, jobs)
	for _, ref := range references {
		if !lacksDigest(ref) || ref.Tag == "" {
			continue
		}
		if i := slices.IndexFunc(rewrites, func(r rewrite) bool { return r.retags(ref) }); i >= 0 {
			ref.Obstacle = "a command in " + rewrites[i].in + " replaces this tag, and a digest would overrule the new one: " +
				"end its pattern with `.*`, so that it replaces the digest too, and run `lockcheck pin`"
		}
	}
}

func lacksDigest(ref *model.Reference) bool {
	return ref.Kind == model.Image && ref.Source != "" && ref.Digest == "" && ref.Obstacle == ""
}

// A rewrite is a substitution by sed or Perl.
type rewrite struct {
	// pattern is what it looks for, without backslashes, and in is the path of the file that has the command.
	pattern, in string
	// files are those of the repository that it is given. With none, it may be given any, or something made from any.
	files []string
}

// maxRewrites keeps the comparison with each image linear.
const maxRewrites = 256

// rewritesIn leaves out the scripts that no job runs. A person commits what those write, and `hash-stable` then sees the old digest.
func rewritesIn(s *engine.Snapshot, jobs []*model.Job) (all []rewrite) {
	seen := map[engine.Span]bool{}
	for _, job := range jobs {
		if job.Kind == model.Standalone {
			continue
		}
		for _, c := range job.Commands {
			if c.Name != "sed" && c.Name != "gsed" && c.Name != "perl" || seen[c.Span] || len(all) >= maxRewrites {
				continue
			}
			seen[c.Span] = true
			for _, arg := range c.Args {
				if pattern := patternOf(arg.Value); strings.Contains(pattern, ":") {
					all = append(all, rewrite{pattern, c.Span.File.Path, filesOf(s, c)})
				}
			}
		}
	}
	return all
}

// patternOf returns the PATTERN of s/PATTERN/…/, with any delimiter, or "".
func patternOf(expression string) string {
	if len(expression) < 2 || expression[0] != 's' || !strings.ContainsAny(expression[1:2], "/|#,@!~+%;=") {
		return ""
	}
	const escaped = "\x00"
	delimiter := expression[1:2]
	pattern, _, _ := strings.Cut(strings.ReplaceAll(expression[2:], `\`+delimiter, escaped), delimiter)
	return strings.NewReplacer(escaped, delimiter, `\`, "").Replace(pattern)
}

func filesOf(s *engine.Snapshot, c *model.Command) (files []string) {
	for _, arg := range c.Args {
		if name, presence := c.Locate(s, arg.Value); presence == model.Present && s.Listed(name) {
			files = append(files, name)
		} else if path.Ext(arg.Value) == ".md" { // as *.md, which holds no image
			files = append(files, arg.Value)
		}
	}
	return files
}

// retags reports whether the pattern ends with the tag of an image, or with any version, and so would leave what follows that.
func (r rewrite) retags(ref *model.Reference) bool {
	colon := strings.LastIndexByte(r.pattern, ':')
	name, tag := r.pattern[:colon], strings.TrimSuffix(r.pattern[colon+1:], "$")
	anyVersion := (strings.Contains(tag, "[0-9") || strings.Contains(tag, "${")) && !strings.Contains(tag, ".*")
	named := strings.HasSuffix(name, path.Base(ref.Name))
	if len(r.files) > 0 {
		named = slices.Contains(r.files, ref.Written.Span.File.Path) && (named || name == "")
	}
	return named && (tag == ref.Tag || anyVersion)
}
