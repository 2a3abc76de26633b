//go:build unix

package bench

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// ratios has the time of each contender over that of a plain run.
type ratios map[string]float64

// eachRepository measures every work tree that REPOS names, and then prints the geometric mean and the range of each ratio.
func eachRepository(b *testing.B, measure func(b *testing.B, dir string) ratios) {
	repositories := strings.Fields(os.Getenv("REPOS"))
	if len(repositories) == 0 {
		b.Skip("set REPOS to the absolute paths of some git work trees")
	}
	all := map[string][]float64{}
	for _, dir := range repositories {
		b.Run(filepath.Base(dir), func(b *testing.B) {
			for name, ratio := range measure(b, dir) {
				all[name] = append(all[name], ratio)
				b.ReportMetric(ratio, name+"-x")
			}
		})
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		each, logs := all[name], 0.0
		for _, ratio := range each {
			logs += math.Log(ratio)
		}
		fmt.Printf("%-16s %5.2f times a plain run on %d repositories, from %.2f to %.2f\n",
			name, math.Exp(logs/float64(len(each))), len(each), slices.Min(each), slices.Max(each))
	}
}

// against races a plain run with others.
func against(b *testing.B, plain *contender, others map[string]*contender) ratios {
	race(b, append(slices.Collect(maps.Values(others)), plain)...)
	report(b, plain)
	measured := ratios{}
	for name, c := range others {
		measured[name] = c.medianMS() / plain.medianMS()
	}
	return measured
}
