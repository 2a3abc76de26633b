package lsp

import (
	"os"
	"time"
)

// A watchList holds when each of some paths was last changed. That of an absent one is zero.
type watchList map[string]time.Time

func modified(name string) time.Time {
	info, err := os.Stat(name)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// add reports whether any of the paths is new to the list.
func (w watchList) add(names ...string) (added bool) {
	for _, name := range names {
		if _, known := w[name]; !known {
			w[name], added = modified(name), true
		}
	}
	return added
}

func (w watchList) renew() {
	for name := range w {
		w[name] = modified(name)
	}
}

func (w watchList) changed() bool {
	for name, then := range w {
		if !modified(name).Equal(then) {
			return true
		}
	}
	return false
}
