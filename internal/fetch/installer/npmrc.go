package installer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks/js"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// lookInNpmrc is [call.lookIn] for the tools that also read .npmrc, as it is committed or as the job has written it.
func (c *call) lookInNpmrc(sources []source, line argv.Line) {
	c.lookIn(sources, line)
	var options js.Options
	c.registries = slices.DeleteFunc(c.registries, func(r model.Registry) bool {
		if r.Role == model.MainRegistry {
			options = append(options, js.Option{Key: "registry", Value: r.URL})
		}
		return r.Role == model.MainRegistry
	})
	strict := cmp.Or(flag(line, "--strict-ssl"), c.variable("NPM_CONFIG_STRICT_SSL"), c.variable("YARN_ENABLE_STRICT_SSL"),
		c.configured("enableStrictSsl", true), c.configured("strict-ssl", true), c.variable("NODE_TLS_REJECT_UNAUTHORIZED"))
	if strict == off {
		options = append(options, js.Option{Key: "strict-ssl", Value: model.Text{Value: "false", Span: c.Span}})
	}
	options = append(options, c.npmConfig(true)...)
	if !line.Has("-g --global --prefix -C --dir --cwd") {
		options = append(options, js.NpmrcFile(c.snapshot, c.fileAt(c.Dir, js.NpmSettings.Name))...)
	}
	options = append(options, c.npmConfig(false)...)
	options = append(options, js.Option{Key: "registry", Value: c.Env[js.ActionRegistry].Text},
		js.Option{Key: "@scope:registry", Value: c.Env[js.ActionScopeRegistry].Text})
	registries := options.Registries()
	if i := slices.IndexFunc(options, func(o js.Option) bool { return o.Key == "strict-ssl" }); i >= 0 && options[i].Value.Value == "false" {
		host := cmp.Or(format.Host(options.Get("registry")), js.Ecosystem.PublicHosts[0])
		registries = append(registries, model.Registry{URL: model.Text{Value: host, Span: options[i].Value.Span}, Role: model.UnverifiedRegistry})
	}
	for _, registry := range registries {
		registry.URL.Span = registry.URL.Span.Or(c.Span)
		c.registries = append(c.registries, registry)
	}
}

// npmConfig returns what the job has put in the project's .npmrc, or in the user's.
func (c *call) npmConfig(local bool) (options js.Options) {
	for key, value := range c.config {
		if key.local == local && (key.tool == "npm" || key.tool == c.Name) {
			options = append(options, js.Option{Key: key.name, Value: value.Text})
		}
	}
	slices.SortFunc(options, func(a, b js.Option) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value.Value, b.Value.Value))
	})
	return options
}

// noteNpmrc follows a command that writes lines to an .npmrc.
func (h *history) noteNpmrc(c *model.Command) {
	file, writer := c.OutputFile.Value, c
	if c.Name == "tee" && len(c.Args) > 0 {
		if file = c.Args[len(c.Args)-1].Value; len(c.Pipe) > 0 {
			writer = c.Pipe[len(c.Pipe)-1]
		}
	}
	if !strings.HasSuffix(file, "npmrc") {
		return
	}
	texts := []model.Word{writer.Input}
	if writer.Name == "echo" || writer.Name == "printf" {
		texts = writer.Args
	}
	for _, text := range texts {
		for line := range strings.Lines(strings.ReplaceAll(text.Value, `\n`, "\n")) {
			if key, value, found := strings.Cut(line, "="); found && !strings.Contains(value, "%s") {
				text.Value = strings.Trim(value, " \t\r\n\"'")
				h.config[configKey{"npm", strings.TrimSpace(key), path.Dir(c.Abs(file)) == c.Dir && file[0] != '~'}] = text
			}
		}
	}
}
