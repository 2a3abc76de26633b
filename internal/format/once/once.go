// Package once keeps answers that many goroutines may ask for.
package once

import "sync"

// A Map computes the value of each key once. The zero value is empty.
type Map[K comparable, V any] struct{ known sync.Map }

// Get returns the value of a key. Those who ask while it is computed wait for it, so compute must not ask for its own key.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	get, ok := m.known.Load(key)
	if !ok {
		get, _ = m.known.LoadOrStore(key, sync.OnceValue(compute))
	}
	return get.(func() V)()
}
