package npm

import "github.com/sourcegraph/conc/iter"

// inParallel calls do for each index below n. One large lock is often most of a run.
func inParallel(n int, do func(i int)) {
	const chunk = 128
	if n <= 4*chunk {
		for i := range n {
			do(i)
		}
		return
	}
	iter.ForEachIdx(make([]struct{}, (n+chunk-1)/chunk), func(c int, _ *struct{}) {
		for i := c * chunk; i < min((c+1)*chunk, n); i++ {
			do(i)
		}
	})
}
