package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// budget is the size up to which time matters more than memory.
const budget = 440 << 20

// paceCollector fits the garbage collector to a short run that keeps most of what it allocates,
// unless the user has set the pace.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	useHugePages(64 << 20)
	// The first collection comes at this share of 4 MB. Most runs end before, which saves a third of their time.
	debug.SetGCPercent(1500)
	afterCollection(func() {
		debug.SetGCPercent(400)
		limitGrowth()
	})
}

// limitGrowth lets a heap that is past the budget grow by a third, since most of it stays until the end.
func limitGrowth() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(budget, int64(live[0].Value.Uint64())*4/3))
	afterCollection(limitGrowth)
}

func afterCollection(do func()) {
	runtime.AddCleanup(new([64]byte), func(do func()) { do() }, do)
}
