// Package maven reads POMs and trusted checksums.
package maven

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/jvm"
)

const (
	pomName        = "pom.xml"
	extensionsName = ".mvn/extensions.xml"
)

// Tool describes Maven. It has no lock, so a POM stands in for one.
var Tool = locks.Tool{
	Name:      "maven",
	Ecosystem: jvm.Ecosystem,
	Locks:     []string{pomName, extensionsName, sumsDir + "/*.sha256", sumsDir + "/*.sha512", sumsDir + "/*.sha1", sumsDir + "/*.md5"},
	Load:      load,
}

func load(s *engine.Snapshot, f *engine.File) (lock *model.Lock) {
	switch {
	case jvm.IsResource(s, f.Path):
	case strings.HasSuffix(f.Path, ".xml"):
		lock = reactors.Get(s).loadPOM(f)
	default:
		lock = reactors.Get(s).loadSums(f)
	}
	if lock != nil {
		lock.File, lock.Format, lock.Ecosystem = f, "maven", model.Maven
	}
	return lock
}
