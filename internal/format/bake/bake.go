// Package bake finds the names that Docker Bake files give to build contexts, which a Dockerfile
// uses as it would an image. It reads tokens only, and evaluates nothing.
package bake

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/format/usage"
)

// sizeLimit is low because tokens take a hundred times the room of their text.
const sizeLimit = 1 << 20

var parser = &engine.Parser[[]string]{Limit: sizeLimit, Parse: parse}

func named(name string) bool {
	return strings.HasSuffix(name, ".hcl") && strings.Contains(name[strings.LastIndexByte(name, '/')+1:], "bake")
}

func parse(r *engine.Reading) ([]string, error) {
	tokens, _ := hclsyntax.LexConfig([]byte(r.Text), "", hcl.InitialPos) // what is no token is no name either
	var names []string
	word, depth := "", 0 // the last name or string, and the braces that are open within a `contexts`
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenIdent, hclsyntax.TokenQuotedLit:
			word = string(token.Bytes)
		case hclsyntax.TokenOBrace:
			if depth > 0 || word == "contexts" {
				depth++
			}
		case hclsyntax.TokenCBrace:
			depth = max(depth-1, 0)
		case hclsyntax.TokenEqual, hclsyntax.TokenColon:
			// A name with a tag or a namespace is an image that one target replaces and others may pull.
			if depth == 1 && !strings.ContainsAny(word, ":/") {
				names = append(names, word)
			}
		}
	}
	if len(names) == 0 {
		return nil, engine.ErrOtherFormat
	}
	return names, nil
}

// Usage returns each named context as something that the repository builds.
func Usage(s *engine.Snapshot) usage.Usage {
	var u usage.Usage
	for _, file := range s.FindBuilt(named) {
		if names, ok := parser.Get(s, file); ok {
			u.Builds = append(u.Builds, usage.Build{From: file, Tags: names})
		}
	}
	return u
}
