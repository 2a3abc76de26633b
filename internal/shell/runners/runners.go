// Package runners lists the task runners.
package runners

import (
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/justfile"
	"github.com/lockcheck/lockcheck/internal/shell/makefile"
	"github.com/lockcheck/lockcheck/internal/shell/packagejson"
	"github.com/lockcheck/lockcheck/internal/shell/taskfile"
	"github.com/lockcheck/lockcheck/internal/shell/tasktable"
	"github.com/lockcheck/lockcheck/internal/shell/tox"
)

// All has each task runner that is followed.
var All = shell.Runners{
	makefile.Runner,
	packagejson.Runner,
	justfile.Runner,
	taskfile.Runner,
	tox.Runner,
	tasktable.Deno,
	tasktable.Mise,
}
