package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// budget is the size up to which time matters more than memory.
	budget = 440 << 20
	// settled is how much of a larger heap we take to be files and packages, which stay until the end.
	settled = 300 << 20
	// crowded is the size from which it grows by only a third, so that the largest locks fit in 1 GiB.
	crowded = 800 << 20
)

// paceCollector fits the garbage collector to a short run that keeps most of what it allocates,
// unless the user has set the pace.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	// The first collection comes at this share of 4 MB. Most runs end before, which saves a third of their time.
	debug.SetGCPercent(1500)
	afterCollection(func() {
		debug.SetGCPercent(400)
		limitGrowth()
	})
}

// limitGrowth lets a heap that is past the budget double, but for what is settled.
func limitGrowth() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	size := int64(live[0].Value.Uint64())
	debug.SetMemoryLimit(min(max(budget, 2*size-settled), max(crowded, size*4/3)))
	afterCollection(limitGrowth)
}

func afterCollection(do func()) {
	runtime.AddCleanup(new([64]byte), func(do func()) { do() }, do)
}
