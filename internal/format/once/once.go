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

// Attempts is a [Map] for work that can fail. A failure is kept too.
type Attempts[K comparable, V any] struct{ outcomes Map[K, outcome[V]] }

type outcome[V any] struct {
	value V
	err   error
}

// Get is like [Map.Get].
func (a *Attempts[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	o := a.outcomes.Get(key, func() (o outcome[V]) {
		o.value, o.err = compute()
		return o
	})
	return o.value, o.err
}
