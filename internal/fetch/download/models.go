package download

import (
	"slices"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// This file reads the programs that fetch a trained model or a data set by its name.

func (t *tracker) huggingFace(c *model.Command) bool {
	line := argv.Syntax{Valued: "--revision --repo-type --type --include --exclude --cache-dir --local-dir --token --max-workers"}.Parse(c.Args)
	if line.Shift() != "download" || len(line.Operands) == 0 || line.Has("--dry-run") {
		return false
	}
	p := t.start(c, line.Operands[0])
	p.repository, p.advice = true, "add --revision COMMIT, with a full commit"
	p.pin(line.Value("--revision").Value)
	t.note(p, used, "is fetched from Hugging Face")
	return true
}

func (t *tracker) ollama(c *model.Command) bool {
	line := argv.Syntax{Valued: "--format --keepalive"}.Parse(c.Args)
	verb, name := line.Shift(), line.First()
	earlier := func(other *model.Command) bool {
		return other.Name == c.Name && slices.Contains(argv.Strings(other.Args), name)
	}
	if name == "" || verb != "pull" && (verb != "run" || slices.ContainsFunc(t.job.Commands[max(t.index-maxOpen, 0):t.index], earlier)) {
		return false
	}
	p := t.start(c, line.Operands[0])
	p.advice = "Ollama pulls only by a tag: download the model's GGUF file, check it with " + checkIt + ", and use `ollama create`"
	if verb == "run" {
		p.unknown = "it is pulled only if the machine does not have it"
	}
	t.note(p, used, "is fetched by Ollama")
	return true
}
