package ruby

import (
	"slices"
	"strings"
)

// Blocks follows the nesting of a program, and keeps a value for each block that is open.
type Blocks[T any] struct {
	// Top is the value outside all blocks.
	Top T
	// Lost says that the nesting could not be followed past some earlier statement.
	Lost bool
	open []T
}

// Current returns the value of the innermost block.
func (b *Blocks[T]) Current() T {
	if len(b.open) == 0 {
		return b.Top
	}
	return b.open[len(b.open)-1]
}

// Follow takes the next statement. The blocks that it opens get the value inner.
func (b *Blocks[T]) Follow(tokens []Token, inner T) {
	for i, t := range tokens {
		switch {
		case t.Kind == Lost:
			b.Lost = true
		case opens(tokens, i):
			b.open = append(b.open, inner)
		case !closes(tokens, i):
		case len(b.open) == 0:
			b.Lost = true
		default:
			b.open = b.open[:len(b.open)-1]
		}
	}
}

// Balanced reports whether every block was followed to its end.
func (b *Blocks[T]) Balanced() bool { return !b.Lost && len(b.open) == 0 }

// IsCondition reports whether a token makes its statement, or the block that it opens, one that may not run.
func IsCondition(t Token) bool {
	return t.Kind == Word && slices.Contains([]string{"if", "unless", "while", "until", "rescue"}, t.Value)
}

// opens reports whether a token starts a block. After an expression, `if` only modifies it.
func opens(tokens []Token, i int) bool {
	t := tokens[i]
	if t.Is(Word, "do") || t.Is(Mark, "{") {
		return true
	}
	starts := i == 0 || tokens[i-1].Kind == Mark && strings.Contains("=;(", tokens[i-1].Value)
	return starts && t.Kind == Word && slices.Contains([]string{"if", "unless", "while", "until", "case", "begin", "def", "class", "module"}, t.Value)
}

func closes(tokens []Token, i int) bool {
	return (tokens[i].Is(Word, "end") || tokens[i].Is(Mark, "}")) && (i == 0 || !tokens[i-1].Is(Mark, "."))
}
