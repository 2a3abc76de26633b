package engine

import (
	"crypto"
	"encoding/hex"
	"io"
	"sync"
)

// hashBuffers are large enough to make system calls rare, and small enough to stay in the cache.
var hashBuffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// Digest returns the hash of the stored bytes in lower-case hex digits. It streams the file, once
// for each algorithm. The caller must import the algorithm's package.
func (f *File) Digest(algorithm crypto.Hash) (string, error) {
	type result struct {
		digest string
		err    error
	}
	r := once(&f.parsed, algorithm, func() result {
		digest, err := f.hash(algorithm)
		return result{digest, err}
	})
	return r.digest, r.err
}

func (f *File) hash(algorithm crypto.Hash) (string, error) {
	stream, err := f.open()
	if err != nil {
		return "", err
	}
	defer stream.Close()
	buffer := hashBuffers.Get().(*[128 << 10]byte)
	defer hashBuffers.Put(buffer)
	sum := algorithm.New()
	// The wrapper hides the file's own WriteTo, which would allocate a smaller buffer each time.
	if _, err := io.CopyBuffer(sum, struct{ io.Reader }{stream}, buffer[:]); err != nil {
		return "", err
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}
