//go:build unix

package bench

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkChecksums verifies 1 GiB in 4,096 files, beside sha256sum.
func BenchmarkChecksums(b *testing.B) {
	const files, size = 4096, 256 << 10
	sha256sum := peer("SHA256SUM", "sha256sum")
	if sha256sum == "" {
		b.Skip("sha256sum is not installed")
	}
	dir := b.TempDir()
	write := func(name string, data []byte) {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			b.Fatal(err)
		}
	}
	var list strings.Builder
	for i := range files {
		name := fmt.Sprintf("%04d.bin", i)
		data := bytes.Repeat([]byte(name), size/len(name))
		write(name, data)
		fmt.Fprintf(&list, "%x  %s\n", sha256.Sum256(data), name)
	}
	write("SHA256SUMS", []byte(list.String()))

	own := &contender{dir: dir, args: []string{build(b)}, finished: []int{0}}
	other := &contender{dir: dir, args: []string{sha256sum, "--quiet", "-c", "SHA256SUMS"}, finished: []int{0}}
	race(b, own, other)
	report(b, own)
	b.ReportMetric(other.medianMS(), "sha256sum-ms")
	b.ReportMetric(other.medianMS()/own.medianMS(), "sha256sum-x")

	write(fmt.Sprintf("%04d.bin", files-1), bytes.Repeat([]byte("x"), size))
	own.finished = []int{1} // or it was not the hashing that was timed
	own.run(b)
}
