// Package docker knows what the command lines of container engines run, pull and build.
package docker

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

const (
	runValued          = argv.ContainerValued
	runFlags  argv.Set = "-d --detach -i --interactive -t --tty --rm --init --privileged -P --publish-all -q --quiet --read-only " +
		"--no-healthcheck --oom-kill-disable --sig-proxy --replace --all-tags"
	buildValued argv.Set = "-t --tag -f --file --build-arg --build-context --target --platform --cache-from --cache-to --label --network " +
		"-o --output --progress --secret --ssh --iidfile --metadata-file --builder --add-host --annotation --attest --allow --shm-size --ulimit -m"
)

// Images returns the images that the jobs run or pull, and those that they build. It passes over the commands that are judged elsewhere.
func Images(s *engine.Snapshot, jobs []*model.Job, judgedElsewhere map[*model.Command]bool) usage.Usage {
	var u usage.Usage
	built := map[buildKey]bool{}
	for _, job := range jobs {
		e := containerEngine{snapshot: s, usage: &u, judgedElsewhere: judgedElsewhere, built: built, pulled: map[string][]*model.Reference{}}
		for _, c := range job.Commands {
			if RunsImages(c.Name) {
				e.command(c)
			} else if IsRuntime(c.Name) {
				e.runtime(c)
			} else {
				e.other(c)
			}
			e.untracedBuild(c)
		}
	}
	return u
}

// RunsImages reports whether a program is a container engine.
func RunsImages(name string) bool {
	return name == "docker" || name == "podman" || name == "nerdctl" || name == "buildah"
}

// IsRuntime reports whether a program is the client of a node's container runtime.
func IsRuntime(name string) bool { return name == "crictl" || name == "ctr" }

// A containerEngine remembers the images that one job has made.
type containerEngine struct {
	snapshot        *engine.Snapshot
	usage           *usage.Usage
	judgedElsewhere map[*model.Command]bool
	built           map[buildKey]bool
	made            map[string]bool
	// pulled has the images that it has fetched by tag alone.
	pulled map[string][]*model.Reference
	// traced is the last command that was read as a build.
	traced *model.Command
	// loaded says that the job has made images whose names it does not show.
	loaded bool
}

func (e *containerEngine) command(c *model.Command) {
	line := argv.Syntax{Valued: "-H --host --context --config -l --log-level --builder", Ordered: true}.Parse(c.Args)
	verb := line.Shift()
	if group := verb; argv.Set("container image buildx builder service").Has(group) {
		line = argv.Syntax{Valued: "--builder", Ordered: true}.Parse(line.Operands)
		if verb = line.Shift(); verb == "create" && group != "container" && group != "service" {
			e.builder(c, line.Operands)
			return
		}
	}
	if c.Name == "buildah" && verb == "run" { // in a container that `from` has made
		return
	}
	if argv.Set("run create pull from").Has(verb) {
		e.run(c, line.Operands)
		return
	}
	e.mention(c)
	switch verb {
	case "build", "bud":
		e.build(c, argv.Syntax{Valued: buildValued}.Parse(line.Operands))
	case "tag", "commit", "import":
		if n := len(line.Operands); n > 1 {
			e.usage.Builds = append(e.usage.Builds, usage.Build{From: c.Span.File, Tags: e.tags(line.Operands[n-1:])})
		}
	case "load", "bake":
		e.loaded = true
	}
	e.remoteDefinitions(c, verb, line.Operands)
}

// runtime follows the pulls of such a client.
func (e *containerEngine) runtime(c *model.Command) {
	line := argv.Syntax{Valued: "-n --namespace -a --address -r --runtime-endpoint -i --image-endpoint -c --config -t --timeout " +
		"--creds --auth -u --user --username --platform --snapshotter --hosts-dir --pod-config"}.Parse(c.Args)
	if argv.Set("images image i").Has(line.First()) {
		line.Shift()
	}
	if line.Shift() == "pull" {
		e.run(c, line.Operands)
	}
}

// other follows a program that is not plainly a container engine.
func (e *containerEngine) other(c *model.Command) {
	if c.Name != "echo" && c.Name != "printf" {
		e.mention(c)
	}
	mayTag := func(w model.Word) bool {
		return strings.HasPrefix(w.Value, "-t") || strings.HasPrefix(w.Value, "--tag")
	}
	if !c.Program.Known() && slices.ContainsFunc(c.Args, mayTag) && c.Args[0].Value != "run" { // as in `$BUILD -t NAME .`
		if named := (argv.Syntax{Valued: buildValued}).Parse(c.Args).Values("-t --tag"); slices.ContainsFunc(named, isImageName) {
			e.usage.Builds = append(e.usage.Builds, usage.Build{From: c.Span.File, Tags: e.tags(named)})
		}
	}
}

// isImageName leaves out the bare words and numbers that -t means to other programs.
func isImageName(word model.Word) bool {
	return !word.Opaque() && strings.ContainsAny(word.Value, "/:")
}

// mention notes the pulled images that a command looks up by their tag, which a pull by digest would not leave behind.
func (e *containerEngine) mention(c *model.Command) {
	for _, arg := range c.Args {
		for _, ref := range e.pulled[arg.Value] {
			ref.Obstacle = "add @sha256:… here and `docker tag` the result: a later command needs the tag, and a pull by digest leaves none"
		}
		delete(e.pulled, arg.Value)
	}
}

func (e *containerEngine) tags(words []model.Word) []string {
	if e.made == nil {
		e.made = map[string]bool{}
	}
	var tags []string
	for _, word := range words {
		e.made[strings.TrimSuffix(word.Value, ":latest")], tags = true, append(tags, expanded(word).Text)
	}
	return tags
}

func (e *containerEngine) run(c *model.Command, args []model.Word) {
	line := RunLine(args)
	if len(line.Operands) == 0 || line.First() == "scratch" || e.judgedElsewhere[c] || e.made[strings.TrimSuffix(line.First(), ":latest")] || line.Value("--pull").Value == "never" {
		return
	}
	named := line.Operands[0]
	if strings.HasPrefix(named.Value, "docker://") { // as Podman and Buildah allow
		named = argv.From(named, len("docker://"))
	}
	written, value := unquoted(named), imageValue(named)
	ref := image.Use(model.InDeployment, written, value)
	for _, option := range line.Options {
		if !runValued.Has(option.Name) && !runFlags.Has(option.Name) && option.Value.Value == "" {
			ref = image.Unresolved(model.InDeployment, written, "it may be the value of "+option.Name+", an option that lockcheck does not know")
		}
	}
	// A whole name that looks local is judged later, when all builds are known.
	if ref.Unresolved == "" && !ref.Pinned() && (ref.Varies != "" && image.LooksLocal(ref) || e.loaded && !image.Official(ref.Name)) {
		ref = image.Unresolved(model.InDeployment, written, image.MayBeLocal)
	}
	if ref.Unresolved == "" && ref.Digest == "" {
		e.pulled[named.Value] = append(e.pulled[named.Value], ref)
	}
	e.usage.Use(ref)
}
