package cli

import (
	"runtime"
	"syscall"
)

// useHugePages has the first part of the heap backed by large pages. A short run touches each page once,
// and with small ones the faults take a fifth of its time. Go has no setting for it, so the memory is
// allocated, marked and freed again, without being touched.
func useHugePages(size int) {
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // a system may have none
	runtime.GC()
}
