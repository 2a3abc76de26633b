package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

const (
	// urlReach is how far a URL is followed on each side of a span's start.
	urlReach = 1024
	// shortestPiece keeps a short value from being starred out of a sentence that has it by chance.
	shortestPiece = 6
)

// Redact is like the function [Redact], for a text that tells of what is written at the span.
// It also hides the pieces of a secret there that the text quotes without their URL, as happens
// when a reader takes a password for a tag or a file's name.
func (s Span) Redact(text string) string {
	text = Redact(text)
	if s.File == nil || s.Start == s.End {
		return text
	}
	pieces := s.secretPieces()
	if len(pieces) == 0 {
		return text
	}
	var pairs []string
	for _, piece := range pieces {
		if mixed(piece) {
			pairs = append(pairs, strings.ToLower(piece), stars)
		} else { // a password may be a word that the sentence has too
			pairs = append(pairs, " "+piece+" ", " "+piece+" ")
		}
		pairs = append(pairs, piece, stars)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// secretPieces returns, longest first, the runs of letters and digits that occur only in the hidden
// parts of the span's words. One without a digit counts only as part of a sure secret.
func (s Span) secretPieces() []string {
	written := s.words()
	if !mayHoldSecret(written) {
		return nil
	}
	var pieces []string
	for _, found := range suspects(written, deepestEscape) {
		part := written[found.Start:found.End]
		for piece := range strings.FieldsFuncSeq(part+" "+unescaped(part), isSeparator) {
			if len(piece) >= shortestPiece && (found.sure || mixed(piece)) {
				pieces = append(pieces, piece)
			}
		}
	}
	if len(pieces) == 0 {
		return nil
	}
	shown := Redact(written)
	slices.SortStableFunc(pieces, func(a, b string) int { return len(b) - len(a) })
	return slices.DeleteFunc(pieces, func(piece string) bool { return strings.Contains(shown, piece) })
}

// words returns the span's text, widened to whole words, which may go on in other lines.
func (s Span) words() string {
	text := s.File.Text()
	breaksAt := func(i int) bool {
		return text[i] == ' ' || text[i] == '\n' && !strings.HasSuffix(strings.TrimSuffix(text[:i], "\r"), `\`)
	}
	start, end := min(s.Start, len(text)), min(s.End, s.Start+urlReach, len(text))
	for start > max(s.Start-urlReach, 0) && !breaksAt(start-1) {
		start--
	}
	for end < min(s.Start+urlReach, len(text)) && !breaksAt(end) {
		end++
	}
	return text[start:end]
}

// hiddenValues tells apart subjects that look the same once hidden, such as ?id=1 and ?id=2, by
// eight bits of each value. A user part or a sure secret does not choose what is fetched, and gives none.
func hiddenValues(subject string) string {
	var bits []byte
	secrets := Secrets(subject)
	for _, part := range Hidden(subject) {
		for len(secrets) > 0 && secrets[0].End <= part.Start {
			secrets = secrets[1:]
		}
		if !strings.HasPrefix(subject[part.End:], "@") && (len(secrets) == 0 || secrets[0].Start >= part.End) {
			bits = append(bits, sha256.Sum256([]byte(subject[part.Start:part.End]))[0])
		}
	}
	return hex.EncodeToString(bits)
}
