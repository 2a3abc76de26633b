package pylock

import (
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/python/pip"
)

// Tool describes the standard lock of PEP 751, which several tools write.
var Tool = locks.Tool{
	Name:      "pylock",
	Ecosystem: pip.Ecosystem,
	Locks:     []string{"pylock.toml", "pylock.*.toml"},
	Load:      load,
}
