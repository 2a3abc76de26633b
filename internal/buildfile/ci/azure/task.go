package azure

import (
	"cmp"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/ci/pipeline"
	"github.com/lockcheck/lockcheck/internal/buildfile/jobs"
)

// task follows the built-in tasks that only run a script or a package manager. A task itself has no pin but its version.
func (j *job) task(step jobs.Step, native string, task, inputs value) {
	name, _, _ := strings.Cut(strings.ToLower(task.Value()), "@")
	text := func(key string) string { return j.vars.word(inputs.get(key)).Value }
	switch name {
	case "cmdline":
		j.script(step, native, inputs.get("script"))
	case "powershell", "azurepowershell":
		j.script(step, "powershell", inputs.get("script"))
		j.script(step, "powershell", inputs.get("inline"))
	case "bash", "shellscript":
		j.script(step, "bash", inputs.get("script"))
		j.file(step, inputs.get("filePath"), text("arguments"))
		j.file(step, inputs.get("scriptPath"), text("args"))
	case "azurecli":
		program := cmp.Or(text("scriptType"), native)
		if j.script(step, program, inputs.get("inlineScript")); program == "bash" {
			j.file(step, inputs.get("scriptPath"), text("arguments"))
		}
	case "npm":
		if command := cmp.Or(text("command"), "install"); command == "custom" {
			j.imply(step, inputs.get("customCommand"), "npm "+text("customCommand"))
		} else {
			j.imply(step, cmp.Or(inputs.get("command"), task), "npm "+command)
		}
	case "go":
		command := strings.Replace(cmp.Or(text("command"), "get"), "custom", text("customCommand"), 1)
		j.imply(step, cmp.Or(inputs.get("arguments"), task), "go "+command+" "+text("arguments"))
	}
}

// imply adds the command for which a setting stands.
func (j *job) imply(step jobs.Step, setting value, command string) {
	if setting.Node != nil {
		step.Words = pipeline.Implied(setting.Text(), command)
		j.plain.Steps = append(j.plain.Steps, step)
	}
}

// file runs a script whose path starts at the checkout, whatever the working directory.
func (j *job) file(step jobs.Step, path value, arguments string) {
	j.imply(step, path, "bash "+model.Join(model.Checkout, j.vars.word(path).Value)+" "+arguments)
}
