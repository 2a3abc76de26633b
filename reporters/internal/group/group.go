// Package group gathers the items of a report that belong together.
package group

// By groups the items that have the same key, and keeps their order. One without a key stays alone.
func By[G ~[]T, T any, K comparable](items G, key func(*T) (K, bool)) []G {
	var groups []G
	index := map[K]int{}
	for i := range items {
		k, keyed := key(&items[i])
		if at, seen := index[k]; keyed && seen {
			groups[at] = append(groups[at], items[i])
			continue
		}
		if keyed {
			index[k] = len(groups)
		}
		groups = append(groups, items[i:i+1:i+1])
	}
	return groups
}
