package locks

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// At returns the lock at a path, among some that are sorted by path, or nil.
func At(sorted []*model.Lock, name string) *model.Lock {
	if i, found := slices.BinarySearchFunc(sorted, name, func(l *model.Lock, name string) int { return strings.Compare(l.File.Path, name) }); found {
		return sorted[i]
	}
	return nil
}
