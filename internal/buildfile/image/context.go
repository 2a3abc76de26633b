package image

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/usage"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// Context returns what a build fetches for one of its contexts: an image, a git repository, an archive, or nothing.
func Context(site model.Site, written model.Text, value expand.Value) usage.Usage {
	var u usage.Usage
	for _, scheme := range []string{"docker-image://", "container-image://", "docker://"} { // the last two are Podman's
		if name, ok := strings.CutPrefix(value.Text, scheme); ok {
			if _, rest, found := written.Cut(scheme); found {
				written = rest
			}
			value.Text = name
			u.Use(Use(site, written, value))
			return u
		}
	}
	u.Fetch(written, value, "goes into the image")
	return u
}
