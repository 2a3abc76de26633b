package download

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/shell/argv"
)

const (
	hashers   argv.Set = "sha256sum sha512sum sha384sum sha224sum sha1sum shasum md5sum b2sum b3sum gsha256sum sha256 cksum"
	comparers argv.Set = "grep diff cmp"
)

// check reports whether a command verifies, or pretends to verify, a download, and notes which.
func (t *tracker) check(c *model.Command) bool {
	var line argv.Line
	if hashers.Has(c.Name) {
		line = argv.Syntax{Valued: "-a --algorithm"}.Parse(c.Args)
	}
	switch {
	case hashers.Has(c.Name) && line.Has("-c --check"):
		t.list(c, line)
	case c.Is("openssl dgst -verify"), c.Is("gpg --verify"), c.Is("gpg --decrypt"), c.Is("gh attestation verify"),
		c.Is("gh release verify-asset"), c.Is("cosign verify-blob"), argv.Set("gpgv gpgv2 slsa-verifier minisign signify sqv").Has(c.Name):
		t.signature(c)
	case hashers.Has(c.Name), c.Is("openssl dgst"), c.Is("openssl sha256"):
		for _, p := range t.given(c) {
			if t.digests[c] = p; c.Caller != nil { // a script may only print it, for its caller to compare
				t.digests[c.Caller] = p
			}
			p.badCheck = &engine.Note{Span: c.Span, Message: "its hash is worked out, but compared with nothing"}
			t.note(p, read, "")
		}
	case comparers.Has(c.Name):
		t.compare(c)
		return false
	case !filters.Has(c.Name) && !unpackers.Has(c.Name) && !argv.Set("rm mv cp chmod").Has(c.Name) && !inert.Has(c.Name) && looksLikeCheck(c):
		for _, p := range t.given(c) {
			p.unknown = "`" + c.Name + "` may check it"
		}
		return false
	default:
		return false
	}
	return true
}

// looksLikeCheck reports whether a program that is not known may be there to verify a file.
func looksLikeCheck(c *model.Command) bool {
	suggests := func(w model.Word) bool {
		name := strings.ToLower(path.Base(w.Value))
		return len(name) >= 64 && model.IsHex(name) || strings.Contains(name, "verify") || strings.Contains(name, "checksum") ||
			strings.Contains(name, "sha256")
	}
	return suggests(c.Program) || slices.ContainsFunc(c.Args, suggests)
}

// mayCheck reports whether scripts that are not followed speak of hashes, signatures or commits.
func mayCheck(scripts []model.Text) bool {
	return slices.ContainsFunc(scripts, func(script model.Text) bool {
		text := strings.ToLower(script.Value)
		return slices.ContainsFunc([]string{"sha", "hash", "sum", "verif", "checkout"}, func(sign string) bool {
			return strings.Contains(text, sign)
		})
	})
}

// list follows `sha256sum -c`.
func (t *tracker) list(c *model.Command, line argv.Line) {
	var s source
	// With a list of its own, what it reads is not the list but the file that it calls "-".
	piped := t.input(c)
	if piped != nil && len(line.Operands) > 0 && line.First() != stdout && line.First() != "/dev/stdin" {
		unpiped := *c
		unpiped.Pipe, unpiped.Input, unpiped.InputFile = nil, model.Word{}, model.Word{}
		if t.trace(&s, &unpiped); slices.Contains(fileNames(s.text.String()), stdout) {
			t.settle(c, piped, &s)
		}
	} else {
		t.trace(&s, c)
	}
	for _, operand := range line.Operands {
		s.untraced = s.untraced || operand.Value != "-" && len(operand.From) == 0 && !t.traceFile(&source{}, c, operand.Value)
	}
	for _, list := range s.fetched {
		t.note(list, read, "")
	}
	text := s.text.String()
	names := fileNames(text)
	var covered, others []*payload
	for _, p := range t.latest() {
		switch {
		case p.path == "" || p.repository || slices.Contains(s.fetched, p):
		case p.named(names):
			covered = append(covered, p)
		case !p.verified() && p.use < used:
			others = append(others, p)
		}
	}
	switch {
	case len(covered) > 0:
	case len(s.fetched) > 0: // a list that came with the files
		covered = others
	case s.untraced || strings.HasSuffix(strings.TrimSpace(strings.Trim(text, "-c\n")), "}") || strings.Contains(text, "%s"):
		for _, p := range others {
			p.unknown = "it cannot be told which files the check of hashes covers"
		}
	}
	for _, p := range covered {
		t.settle(c, p, &s)
	}
}

// named reports whether one of some file names may be that of a download, under any of its paths.
func (p *payload) named(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		open := model.Word{Text: model.Text{Value: name}}.Opaque()
		return slices.ContainsFunc(p.paths, func(at string) bool {
			own := path.Base(at)
			own = own[strings.LastIndexByte(own, ' ')+1:] // the names are words
			if matched, _ := path.Match(own, name); matched && p.several && strings.Contains(name, ".") {
				return true
			}
			return own == name || !open && (couldBe(own, name) || couldBe(name, own))
		})
	})
}

// couldBe reports whether a name with variables in it could come to another.
func couldBe(pattern, name string) bool {
	prefix, _, open := strings.Cut(pattern, "${")
	return open && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, pattern[strings.LastIndexByte(pattern, '}')+1:])
}

// fileNames returns the words of a list of hashes, as the last parts of paths.
func fileNames(text string) []string {
	words := strings.Fields(strings.NewReplacer(`\n`, " ", "(", " ", ")", " ", "*", " ", "^", " ").Replace(text))
	for i, word := range words {
		words[i] = path.Base(strings.TrimSuffix(word, "$"))
	}
	return words
}

// compare follows a test in which one side is the hash of a download.
func (t *tracker) compare(c *model.Command) {
	if len(t.digests) == 0 {
		return
	}
	var s source
	t.trace(&s, c)
	hashed := s.hashed
	s.hashed = nil
	for i, p := range hashed {
		if slices.Contains(hashed[:i], p) && !slices.ContainsFunc(c.Args, isDigest) { // it was hashed once for each side
			s.hashed = append(s.hashed, p)
		}
	}
	for _, p := range hashed {
		t.settle(c, p, &s)
	}
}

// settle decides what a check against the hashes of a source is worth.
func (t *tracker) settle(c *model.Command, p *payload, s *source) {
	why := ""
	for _, list := range s.fetched {
		list.searched = false
		if t.note(list, read, ""); list != p && !t.trusted(list) {
			why = "its hash is downloaded too, so whoever can change the one can change the other"
		}
	}
	if slices.Contains(s.hashed, p) {
		why = "it is compared with its own hash"
	}
	if why != "" {
		p.badCheck = &engine.Note{Span: c.Span, Message: why}
	} else if len(p.checks) < maxOpen {
		if s.outside() {
			p.blind = append(p.blind, c)
		}
		if p.checks = append(p.checks, c); t.passed == nil {
			t.passed = map[*model.Command]bool{}
		}
	}
	if p.alternative != nil {
		t.settle(c, p.alternative, s)
	}
}

func isDigest(word model.Word) bool { return len(word.Value) >= 32 && model.IsHex(word.Value) }
