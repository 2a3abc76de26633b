// Command lockcheck checks that everything a repository builds from is pinned by content.
package main

import (
	"github.com/lockcheck/lockcheck/cmd/lockcheck/cli"
	"github.com/lockcheck/lockcheck/rules"
)

func main() { cli.Main(rules.All()...) }
