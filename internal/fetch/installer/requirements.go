package installer

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

// pipSyntax serves pip and `uv pip`.
var pipSyntax = argv.Syntax{Valued: "-r --requirement --requirements -c --constraint --constraints -e --editable -t --target " +
	"--platform --python-version --implementation --abi --root --prefix --src --upgrade-strategy -C --config-settings --config-setting " +
	"--global-option --install-option --no-binary --only-binary --progress-bar --root-user-action --report --group -i --index-url " +
	"--extra-index-url -f --find-links --python -p --log --proxy --retries --resume-retries --timeout --default-timeout --exists-action " +
	"--trusted-host --cert --client-cert --cache-dir --use-feature --use-deprecated --keyring-provider --build-constraint " +
	"--build-constraints -b --build --uploaded-prior-to --extra --override --overrides --excludes --index --default-index --index-strategy " +
	"--resolution --prerelease --exclude-newer --exclude-newer-package --link-mode --python-platform --torch-backend --directory --project " +
	"--config-file --color -P --upgrade-package --reinstall-package --refresh-package --no-build-isolation-package --allow-insecure-host " +
	"-w --wheel-dir -d --dest --all-releases --only-final --requirements-from-script --config-settings-package --upgrade-group " +
	"--output-format --prerelease-package --no-sources-package --fork-strategy --no-editable-package --pypi-url --python-preference"}

// pipLine returns the arguments of `pip install`, `download` or `wheel`, or of `uv pip install` or `sync`, and the command as typed.
func pipLine(c *model.Command) (line argv.Line, typed string) {
	if c.Name == "pip-sync" || c.Is("piptools sync") {
		return pipSyncLine(c)
	}
	if c.Name != "pip" && c.Name != "uv" {
		return line, ""
	}
	line, typed = pipSyntax.Parse(c.Args), "pip "
	if c.Name == "uv" {
		if typed = "uv pip "; line.Shift() != "pip" {
			return line, ""
		}
	}
	verb := line.Shift()
	if verb == "sync" {
		for _, file := range line.Operands {
			line.Options = append(line.Options, argv.Option{Name: "-r", Value: file})
		}
		line.Operands = nil
	}
	if files := c.Env["PIP_REQUIREMENT"]; c.Name == "pip" {
		for name := range strings.FieldsSeq(files.Value) {
			files.Value = name
			line.Options = append(line.Options, argv.Option{Name: "-r", Value: files})
		}
	}
	if !argv.Set("install sync download wheel").Has(verb) || line.Has("--dry-run") {
		return line, ""
	}
	return line, typed + verb
}

// pipSyncLine gives pip-tools' sync the arguments that it hands to pip.
func pipSyncLine(c *model.Command) (argv.Line, string) {
	line := argv.Syntax{Valued: pipSyntax.Valued + " --pip-args --python-executable --config"}.Parse(c.Args)
	if c.Name == "piptools" {
		line.Shift()
	}
	if line.Has("-n --dry-run") {
		return line, ""
	}
	if len(line.Operands) == 0 {
		line.Operands = []model.Word{{Text: model.Text{Value: "requirements.txt", Span: c.Span}}}
	}
	for _, file := range line.Operands {
		line.Options = append(line.Options, argv.Option{Name: "-r", Value: file})
	}
	if strings.Contains(line.Value("--pip-args").Value, "--require-hashes") {
		line.Options = append(line.Options, argv.Option{Name: "--require-hashes"})
	}
	line.Operands = nil
	return line, "pip-sync"
}

const (
	requirementOptions argv.Set = "-r --requirement --requirements"
	constraintOptions  argv.Set = "-c --constraint --constraints"
)

// Requirements returns the requirements files that the installs of the jobs name.
func Requirements(s *engine.Snapshot, jobs []*model.Job) []*engine.File {
	var files []*engine.File
	for _, job := range jobs {
		for _, c := range job.Commands {
			line, typed := pipLine(c)
			for _, named := range line.Values(requirementOptions + " " + constraintOptions) {
				if name, presence := locate(s, c, line, named); typed != "" && presence == model.Present && isRequirements(name) {
					files = append(files, s.File(name))
				}
			}
		}
	}
	return slices.DeleteFunc(files, func(f *engine.File) bool { return f == nil })
}

func isRequirements(name string) bool {
	return !argv.Set(".toml .py .cfg").Has(path.Ext(name))
}

func locate(s *engine.Snapshot, c *model.Command, line argv.Line, named model.Word) (string, model.Presence) {
	if strings.Contains(named.Value, "://") || named.Value == "-" || named.Value == "" || strings.ContainsAny(named.Value, "*?") {
		return "", model.Elsewhere
	}
	name, presence := c.Mounts.Locate(s, model.Join(c.Abs(line.Value("--directory").Value), named.Value))
	if presence == model.Present && s.File(name) == nil || presence == model.Missing && named.Varies {
		return name, model.Elsewhere
	}
	return name, presence
}
