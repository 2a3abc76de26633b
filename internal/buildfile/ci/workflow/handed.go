package workflow

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/docker"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// command records an input that holds a command which fetches, and reports whether that settles the input.
func (c *collector) command(st *Step, name string, value expand.Value) bool {
	if st.action() == "actions/github-script" && !strings.Contains(value.Text, "exec") && !strings.Contains(value.Text, "spawn") {
		return true // JavaScript that starts no program, and whose addresses are those of its messages
	}
	fetcher := fetchingCommand(value.Text)
	if fetcher != "" {
		c.MayFetch(usage.Part(st.With[name], fetcher).Span, st.action()+" "+name,
			"the input "+name+" of "+st.action()+" holds `"+fetcher+"`, and whether the action runs it is not known",
			"move the commands to a `run` step, or to a shell script of the repository, where they are checked")
	}
	return fetcher != ""
}

// fetchingCommand returns the first words in a text that start a command which fetches something, or "".
func fetchingCommand(text string) string {
	if !strings.Contains(text, " ") {
		return ""
	}
	for line := range strings.Lines(text) {
		words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|()`'\"", r) })
		if len(words) == 0 || strings.HasPrefix(words[0], "#") || strings.HasPrefix(words[0], "//") {
			continue
		}
		for i, next := range words[1:] {
			switch program := strings.TrimRight(words[i], "0123456789."); {
			case argv.Set("npx pnpx bunx uvx").Has(program), // curl may also stand in a list of packages
				argv.Set("curl wget iwr irm Invoke-WebRequest").Has(program) && strings.ContainsAny(line, "/$\\"+expand.Outside):
				return words[i]
			case program == "git" && next == "clone", docker.RunsImages(program) && (next == "run" || next == "pull"),
				argv.Set("install i add get dlx").Has(next) && packageManagers.Has(program):
				return words[i] + " " + next
			}
		}
	}
	return ""
}

// packageManagers leaves out those of operating systems, whose packages are no inputs by default. Tool is that of uv or dotnet.
const packageManagers argv.Set = "pip pipx conda mamba micromamba npm pnpm yarn bun deno gem cargo go tool"

// handed records the address, repository or image that an input names, since the action may fetch it.
func (c *collector) handed(st *Step, name string, value expand.Value) {
	written, says := st.With[name], "the input "+name+" of "+st.action()
	for word := range strings.FieldsSeq(value.Text) {
		if option, rest, ok := strings.Cut(word, "="); ok && !strings.Contains(option, "/") {
			if word = rest; hasWord(option, outputInputs) {
				continue
			}
		}
		word = strings.Replace(strings.Trim(word, `"',`), "docker-image://", dockerScheme, 1)
		shown := expand.Value{Text: word, Missing: value.Missing}.Shown()
		isRepository := argv.Set("repo repository").Has(name) && repositoryName().MatchString(word)
		switch {
		case usage.IsRemote(word) || isRepository:
			if !st.fixes(word) && (isRepository || leadsAway(word)) {
				c.MayFetch(usage.Part(written, word).Span, shown, says+" names "+shown+", and what the action takes from there is not known",
					"name a full commit, or fetch it in a `run` step and check it against a committed hash")
			}
		case namesImage(name, word) && !st.Job.builds(word):
			c.handedImage(st, usage.Part(written, strings.TrimPrefix(shown, dockerScheme)), strings.TrimPrefix(word, dockerScheme), value)
		}
	}
}

// handedImage records an image, which is one word of an input's value.
func (c *collector) handedImage(st *Step, written model.Text, word string, value expand.Value) {
	value.Text = word
	switch ref := image.Use(model.InDeployment, written, value); {
	case ref.Pinned():
		c.Use(ref)
	case ref.Resolved != "", !value.Known() && !hasWord(value.Missing, "steps needs github"): // those name what the run itself has built
		c.Use(image.Unresolved(ref.Site, written, "it has no digest, and whether "+st.action()+" pulls it is not known"))
	}
}

// leadsAway reports whether an address has a public host name, unlike a service beside the job.
func leadsAway(address string) bool {
	host := format.Host(address)
	return strings.Contains(host, ".") && !format.IsThisMachine(host) && !argv.Set(".local .internal .test").Has(path.Ext(host))
}

// namesImage reports whether a word is an image, by the name of its input or else by a registry and a tag.
func namesImage(input, word string) bool {
	if strings.HasPrefix(word, dockerScheme) {
		return true
	}
	named, _, hasDigest := strings.Cut(word, "@")
	name, tag := format.CutTag(named)
	host, _, nested := strings.Cut(name, "/")
	onRegistry := nested && strings.Contains(strings.TrimLeft(host, "."), ".")
	if strings.HasSuffix(input, "image") || hasWord(input, "image images container") {
		return tag != "" || hasDigest || onRegistry || image.Official(name)
	}
	return onRegistry && (tag != "" || strings.Contains(word, "@sha256:"))
}

// fixes reports whether an address, or another input of the step, names a commit or a hash.
func (st *Step) fixes(address string) bool {
	for name, given := range st.With {
		ownCommit := strings.Contains(given.Value, "github.") // as for a status or a comment
		if hasWord(name, "checksum sha hash digest integrity") && given.Value != "" && given.Value != "false" && !ownCommit || model.IsCommit(given.Value) {
			return true
		}
	}
	return format.NamesCommit(address)
}

// builds reports whether some step of the job seems to build an image of that name.
func (j *Job) builds(named string) bool {
	name, _ := format.CutTag(named)
	return slices.ContainsFunc(j.Steps, func(st *Step) bool {
		return strings.Contains(st.With["tags"].Value, name) || strings.Contains(st.Run.Value, "-t "+name) || strings.Contains(st.Run.Value, "--tag "+name)
	})
}
