package npm_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine/ruletest"
	"github.com/lockcheck/lockcheck/inputs"
	"github.com/lockcheck/lockcheck/internal/locks/js/jstest"
	"github.com/lockcheck/lockcheck/internal/locks/locktest"
)

// BenchmarkLoad should show about the same speed at each size.
func BenchmarkLoad(b *testing.B) {
	for _, size := range []int{3_000, 100_000} {
		r := rand.New(rand.NewPCG(0, 0))
		var lock strings.Builder
		lock.WriteString(`{"lockfileVersion": 3, "packages": {"": {}`)
		var needs []*locktest.Package
		for i := range size {
			pkg := &locktest.Package{Name: fmt.Sprint("tree", i), Version: "1.2.3"}
			fmt.Fprintf(&lock, `, "node_modules/%s": {"version": "1.2.3", "resolved": %q, "integrity": "sha512-%s", "dependencies": %s}`,
				pkg.Name, jstest.URL(pkg), locktest.Base64(r, 64), jstest.Ranges(needs))
			needs = append(needs[max(len(needs)-2, 0):], pkg)
		}
		files := ruletest.Files{"package-lock.json": lock.String() + "}}", "package.json": "{}"}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.SetBytes(int64(lock.Len()))
			for b.Loop() {
				if len(inputs.Locks.Get(files.Snapshot())) != 1 {
					b.Fatal("the lock was not read")
				}
			}
		})
	}
}
