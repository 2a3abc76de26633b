// Package runners lists the task runners.
package runners

import (
	"github.com/lockcheck/lockcheck/internal/shell"
	"github.com/lockcheck/lockcheck/internal/shell/makefile"
)

// All has each task runner that is followed.
var All = shell.Runners{
	makefile.Runner,
}
