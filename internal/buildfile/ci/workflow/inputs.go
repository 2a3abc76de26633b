package workflow

import (
	"maps"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/image"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/expand"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// LatestTools is off by default because the versions of toolchains are left open nearly everywhere.
var LatestTools = &engine.Setting{
	Owner: "locked-install", Key: "latest-tools", Kind: engine.BoolSetting, Strict: &engine.Value{Bool: true},
	Doc: "Also report a tool that an action is told to fetch at `latest`. On under the strict preset.",
}

// inputs records what a step hands to an action or workflow of another repository.
func (c *collector) inputs(st *Step) {
	if _, local := localPath(st.Uses.Value); local || len(st.With) == 0 || st.buildsImage() || st.checksOut() {
		return
	}
	known, harmless := st.known(), hasWord(st.action(), outputActions)
	for _, name := range slices.Sorted(maps.Keys(st.With)) {
		switch written := st.With[name]; {
		case written.Value == "":
		case known.scripts.Has(name):
			c.script(st, written)
		case known.images.Has(name):
			c.pulledImage(st, name)
		case name == "source" && st.action() == "docker/bake-action":
			c.context(st, written)
		case !hasWord(name, proseInputs) || hasWord(name, "image"):
			for _, value := range c.callers.values(st.Scope(), written.Value) {
				c.latest(st, name, value)
				if !c.command(st, name, value) && !harmless && !hasWord(name, outputInputs) {
					c.handed(st, name, value)
				}
			}
		}
	}
}

// script records shell text that is all one expression, if the repository does not give its value.
func (c *collector) script(st *Step, written model.Text) {
	text := strings.TrimSpace(written.Value)
	if !isExpression(text) {
		return
	}
	for _, value := range c.callers.values(st.Scope(), text) {
		fromMatrix := strings.HasPrefix(value.Missing, "matrix.")
		if strings.TrimSpace(value.Text) == expand.Outside && (!fromMatrix || c.computed != st.Job) {
			if fromMatrix {
				c.computed = st.Job
			}
			c.MayFetch(written.Span, text, "the step runs "+text+", and the repository gives no value for "+value.Missing,
				"write the commands in the workflow, or in a script of the repository")
		}
	}
}

func (c *collector) pulledImage(st *Step, name string) {
	written := st.With[name]
	if name == "driver-opts" { // a list of NAME=VALUE
		_, rest, _ := strings.Cut(written.Value, "image=")
		rest, _, _ = strings.Cut(rest, "\n")
		if !strings.Contains(rest, "${{") {
			rest, _, _ = strings.Cut(rest, ",")
		}
		written = usage.Part(written, strings.Trim(rest, `" `))
	}
	for _, value := range c.callers.values(st.Scope(), written.Value) {
		if value.Text != "" && !argv.Set("auto off").Has(value.Text) {
			c.Use(image.Use(model.InDeployment, written, value))
		}
	}
}

func (c *collector) latest(st *Step, name string, value expand.Value) {
	if !LatestTools.Get(c.snapshot).Bool || !strings.HasSuffix(name, "version") && !hasWord(name, "version versions tool tools release channel") {
		return
	}
	for word := range strings.FieldsFuncSeq(value.Text, func(r rune) bool { return strings.ContainsRune(", \n", r) }) {
		if argv.Set("latest nightly stable").Has(strings.ToLower(word[strings.LastIndexByte(word, '@')+1:])) {
			c.Install(st.With[name].Span, st.action()+" "+name,
				st.action()+" is given `"+name+": "+word+"`, so it fetches whatever is newest that day", "name an exact version")
		}
	}
}
