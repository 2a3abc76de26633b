package engine

// A Memo keeps values with a file, for as long as snapshots share that file. It is for work that
// depends on more than the file's content, which a [Parser] must not: the caller puts the rest in
// the key, or checks the value before use. Declare one as a package variable.
type Memo[K comparable, V any] struct {
	_ byte // values of size zero may share an address
}

type memoKey[K comparable, V any] struct {
	memo *Memo[K, V]
	key  K
}

// Load returns the value that is kept with f under key.
func (m *Memo[K, V]) Load(f *File, key K) (V, bool) {
	kept, ok := f.parsed.Load(memoKey[K, V]{m, key})
	value, _ := kept.(V)
	return value, ok
}

// Store keeps a value with f under key.
func (m *Memo[K, V]) Store(f *File, key K, value V) { f.parsed.Store(memoKey[K, V]{m, key}, value) }
