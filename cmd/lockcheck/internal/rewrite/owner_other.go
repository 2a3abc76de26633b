//go:build !unix

package rewrite

import (
	"io/fs"
	"os"
)

// giveTo does nothing where a new file inherits its rights from the directory.
func giveTo(*os.File, fs.FileInfo) {}
