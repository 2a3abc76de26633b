package secret

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// shortestPiece keeps a short value from being starred out of a sentence that has it by chance.
const shortestPiece = 6

// RedactPieces hides the pieces of a secret in written that a text quotes without their URL.
func RedactPieces(text, written string) string {
	pieces := piecesIn(written)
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

// piecesIn returns, longest first, the runs of letters and digits that occur only in the hidden
// parts of a text. One without a digit counts only as part of a sure secret.
func piecesIn(written string) []string {
	if !mayBeIn(written) {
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

// Digest tells apart subjects that look the same once hidden, such as ?id=1 and ?id=2, by
// eight bits of each value. A user part or a sure secret does not choose what is fetched, and gives none.
func Digest(subject string) string {
	var bits []byte
	secrets := Sure(subject)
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
