package git

import (
	"path"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

const maxLinks = 40

// Follow returns where a path leads, whether or not anything is there. readLink returns the text of
// the link at a path, or "" for anything else.
func Follow(name string, readLink func(string) (string, error)) (string, error) {
	at := "."
	for links := 0; name != ""; {
		var step string
		step, name, _ = strings.Cut(name, "/")
		next := path.Join(at, step)
		if next == ".." {
			return "", engine.ErrOutside
		}
		switch target, err := readLink(next); {
		case err != nil:
			return "", err
		case target == "":
			at = next
		case path.IsAbs(target):
			return "", engine.ErrOutside
		case links == maxLinks:
			return "", engine.ErrDangling
		default:
			name, links = target+"/"+name, links+1
		}
	}
	return at, nil
}
