package precommit

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/docker"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// Packages is off by default because pre-commit has no place for their hashes.
var Packages = &engine.Setting{
	Owner: "locked-install", Key: "hook-packages", Kind: engine.BoolSetting, Strict: &engine.Value{Bool: true},
	Doc: "Also report the `additional_dependencies` of a pre-commit hook. On under the strict preset.",
}

// A hook has what a file says of it. For one from another repository that is only what it overrides.
type hook struct {
	id, language string
	entry        model.Text
	// packages are its additional_dependencies, and packagesKey the place of that key.
	packages    []string
	packagesKey engine.Span
}

func readHooks(list *tree.Node) []hook {
	var hooks []hook
	for _, node := range list.Items() {
		packages := node.Get("additional_dependencies")
		hooks = append(hooks, hook{
			id: node.Get("id").Value(), language: node.Get("language").Value(), entry: node.Get("entry").Text(),
			packages: slices.DeleteFunc(packages.Values(), fixed), packagesKey: packages.Key().Span,
		})
	}
	return hooks
}

// fixed reports whether an additional dependency needs no lock: an option, or a Go module at a
// version or commit, which the checksum database verifies.
func fixed(dependency string) bool {
	module, version, _ := strings.Cut(dependency, "@")
	host, _, nested := strings.Cut(module, "/")
	exact := strings.HasPrefix(version, "v") && strings.Count(version, ".") >= 2 || model.IsCommit(version)
	return strings.HasPrefix(dependency, "-") || nested && strings.Contains(host, ".") && exact
}

func (h hook) usage(s *engine.Snapshot) usage.Usage {
	var u usage.Usage
	if written := h.image(); written.Value != "" {
		u.Use(image.Reference(model.InDeployment, written, written.Value))
	}
	if len(h.packages) > 0 && Packages.Get(s).Bool {
		u.Install(h.packagesKey, strings.Join(h.packages, " "),
			"the hook "+h.id+" installs "+strings.Join(h.packages, ", ")+" outside any lock",
			"add the tool and these packages to the project's lock, and run it from a local hook with `language: system`")
	}
	return u
}

// image returns the image that the hook runs, if it names one. Its entry is then the end of a `docker run`.
func (h hook) image() model.Text {
	// The language of another repository's hook is written there, but by custom its id tells.
	if h.language != "docker_image" && (h.language != "" || !strings.Contains(h.id, "docker")) {
		return model.Text{}
	}
	operands := docker.RunLine(h.words()).Operands
	if len(operands) == 0 {
		return model.Text{}
	}
	if name := operands[0].Value; h.language == "" && (!strings.ContainsAny(name, ":/") || strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".sh")) {
		return model.Text{}
	}
	return operands[0].Text
}

// listTasks returns a task for the hooks of each configuration that run a command of their own.
func listTasks(s *engine.Snapshot) []jobs.Task {
	var tasks []jobs.Task
	for _, file := range s.FindBuilt(named) {
		if file.Name() == manifestName { // its commands run in other people's repositories
			continue
		}
		tasks = append(tasks, jobs.Task{File: file, Part: "hooks", Follow: func(v *script.View) []*model.Job {
			c, _ := parser.Get(v.Snapshot, file)
			job := &model.Job{Kind: model.Standalone, Name: model.Text{Value: file.Path, Span: file.Whole()}}
			w := jobs.NewWalker(v, job, jobs.Checkout())
			for _, h := range c.hooks {
				if h.entry.Value != "" && argv.Set("system unsupported").Has(h.language) {
					w.Exec(shell.Start{Dir: path.Join(model.Checkout, file.Dir())}, h.words())
				}
			}
			return []*model.Job{job}
		}})
	}
	return tasks
}

// words splits the entry as pre-commit does: by the quotes of a shell, but with none of its operators.
func (h hook) words() []model.Word {
	fields := split(h.entry.Value)
	words, rest := make([]model.Word, len(fields)), h.entry
	for i, field := range fields {
		if words[i].Text = usage.Part(rest, field); words[i].Span != rest.Span {
			rest.Span.Start = words[i].Span.End
		}
	}
	return words
}

func split(entry string) []string {
	var fields []string
	var field strings.Builder
	var quote rune
	escaped := false
	for _, r := range entry + " " {
		switch {
		case escaped:
			field.WriteRune(r)
			escaped = false
		case r == '\\' && quote != '\'':
			escaped = true
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 || !strings.ContainsRune(" \t\r\n", r):
			field.WriteRune(r)
		case field.Len() > 0:
			fields = append(fields, field.String())
			field.Reset()
		}
	}
	return fields
}
