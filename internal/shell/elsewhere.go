package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
	"github.com/lockcheck/lockcheck/internal/shell/script"
)

// This file follows commands that are run on other files than the job's: in a container, a chroot or another machine.

// otherDir stands for the working directory there.
const otherDir = format.CallerDir

// runsElsewhere returns the command that a program runs in such a place.
func runsElsewhere(c *model.Command) []model.Word {
	switch c.Name {
	case "ssh":
		options := argv.Syntax{Valued: "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w", Ordered: true}
		if host, line := options.Parse(c.Args).Then(options); host != "" && !line.Has("-N -V -G -O") {
			return orShell(c, joined(c, line.Operands))
		}
	case "chroot", "arch-chroot":
		if line := (argv.Syntax{Ordered: true}).Parse(c.Args); line.Shift() != "" {
			return orShell(c, line.Operands)
		}
	case "docker", "podman", "nerdctl", "docker-compose", "podman-compose":
		return inContainer(c)
	case "kubectl", "oc", "lxc", "incus", "pct", "multipass", "buildah", "lxc-attach":
		dashes := slices.IndexFunc(c.Args, func(w model.Word) bool { return w.Value == "--" })
		if dashes >= 0 && (c.Name == "lxc-attach" || c.Is(c.Name+" exec --") || c.Is(c.Name+" run --")) {
			return c.Args[dashes+1:]
		}
	case "vagrant", "gcloud":
		if text := (argv.Syntax{Valued: "-c --command"}).Parse(c.Args).Value("-c --command"); text.Value != "" && c.Is(c.Name+" ssh") {
			return inShell(c, text)
		}
	}
	return nil
}

// orShell returns a command or, if there is none, the shell that then reads the standard input.
func orShell(c *model.Command, words []model.Word) []model.Word {
	if len(words) == 0 {
		return []model.Word{at("sh", c.Program)}
	}
	return words
}

// joined returns the command that ssh makes of its words: one text for a shell.
func joined(c *model.Command, words []model.Word) []model.Word {
	if len(words) == 0 || !strings.ContainsAny(words[0].Value, " \n") && !words[0].Opaque() {
		return words
	}
	text := words[0]
	if text.Value = strings.Join(argv.Strings(words), " "); text.Span.File == c.Span.File {
		text.Span.End = max(text.Span.End, c.Span.End)
	}
	return inShell(c, text)
}

// containerLine returns what follows the run or exec of a container engine.
func containerLine(c *model.Command) (argv.Line, bool) {
	options := argv.Syntax{Valued: "-H --host --context --config -f --file -p --project-name --profile --env-file --project-directory", Ordered: true}
	line := options.Parse(c.Args)
	if line.First() == "compose" || line.First() == "container" {
		line = options.Parse(line.Operands[1:])
	}
	verb := line.Shift()
	return argv.Syntax{Valued: argv.ContainerValued, Ordered: true}.Parse(line.Operands), verb == "run" || verb == "exec"
}

func inContainer(c *model.Command) []model.Word {
	line, ok := containerLine(c)
	if line.Shift(); !ok {
		return nil
	}
	if entrypoint := line.Value("--entrypoint"); entrypoint.Value != "" {
		return append([]model.Word{entrypoint}, line.Operands...)
	}
	// An unknown word may be options, so that the image comes later. One with a dash is for the image's own program.
	for i, word := range line.Operands {
		if i == 0 && !word.Opaque() && !strings.HasPrefix(word.Value, "-") && !strings.Contains(word.Value, ":") || script.IsShell(path.Base(word.Value)) {
			return line.Operands[i:]
		}
	}
	return nil
}

// elsewhere follows a command in such a place. What lies there is not known. It may well be a copy of
// the job's directory, so files are looked for in that, but none is known to be missing.
func (p *process) elsewhere(c *model.Command, words []model.Word, f flow) []*model.Command {
	start := startedBy(c)
	start.Dir, start.Env = otherDir, map[string]model.Word{}
	if line, ok := containerLine(c); ok {
		for _, setting := range line.Values("-e --env") {
			if name, _, given := strings.Cut(setting.Value, "="); given {
				start.Env[name] = argv.From(setting, len(name)+1)
			} else if value, set := c.Env[name]; set {
				start.Env[name] = value
			}
		}
	}
	outer := p.Mounts
	defer func() { p.Mounts = outer }()
	p.Mounts = &model.Mount{At: otherDir, Earlier: outer}
	if dir, presence := c.Locate(p.Snapshot, "."); presence == model.Present {
		p.Mounts = &model.Mount{At: otherDir, Source: dir, Earlier: p.Mounts}
	}
	child := p.process(start)
	defer child.finish()
	return child.dispatch(words, start.Env, f)
}
