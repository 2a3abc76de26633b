package pep508

// A meaning says what the parts of a marker stand for. A literal keeps its quotes.
type meaning[T any] struct {
	comparison   func(left, operator, right string) T
	both, either func(...T) T
}

// of returns what a marker stands for, and false if it is malformed.
func (m meaning[T]) of(marker string) (T, bool) {
	words, err := markerTokens(marker)
	p := markerParser[T]{meaning: m, words: words}
	value := p.alternatives()
	return value, err == nil && !p.malformed && len(p.words) == 0
}

type markerParser[T any] struct {
	meaning[T]
	words     []string
	malformed bool
}

func (p *markerParser[T]) alternatives() T {
	parts := []T{p.conditions()}
	for p.accept("or") {
		parts = append(parts, p.conditions())
	}
	return p.either(parts...)
}

func (p *markerParser[T]) conditions() T {
	parts := []T{p.condition()}
	for p.accept("and") {
		parts = append(parts, p.condition())
	}
	return p.both(parts...)
}

func (p *markerParser[T]) condition() T {
	if p.accept("(") {
		value := p.alternatives()
		p.malformed = !p.accept(")") || p.malformed
		return value
	}
	left, operator := p.next(), p.next()
	if operator == "not" {
		operator += " " + p.next()
	}
	return p.comparison(left, operator, p.next())
}

func (p *markerParser[T]) accept(word string) bool {
	found := len(p.words) > 0 && p.words[0] == word
	if found {
		p.words = p.words[1:]
	}
	return found
}

func (p *markerParser[T]) next() string {
	if len(p.words) == 0 {
		p.malformed = true
		return ""
	}
	word := p.words[0]
	p.words = p.words[1:]
	return word
}
