package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// thriftFrom is the size from which the process grows by a quarter at a time, where Go would double it.
const thriftFrom = 440 << 20

// paceCollector fits the garbage collector to a program that keeps most of what it allocates,
// unless the user has set the pace.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	// The first collection comes at this share of 4 MB. Most runs end before, which saves a third of their time.
	usual := debug.SetGCPercent(1500)
	afterCollection(func() {
		debug.SetGCPercent(usual)
		limitGrowth()
	})
}

func limitGrowth() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(thriftFrom, int64(live[0].Value.Uint64())/4*5))
	afterCollection(limitGrowth)
}

func afterCollection(do func()) {
	runtime.AddCleanup(new([64]byte), func(do func()) { do() }, do)
}
