package lockpolicy

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// WriteCommand makes the locks of a policy.
const WriteCommand = "lockcheck lock write"

const (
	headerVersion = "1"
	digestPrefix  = "sha256:"
	compilerPin   = "uv=="
)

// A Header is what a generated lock says of how it was made.
type Header struct {
	// Compiler is the version of uv.
	Compiler, Python, Platform model.Text
	// Policy is the policy's [Digest].
	Policy model.Text
	// Inputs are sorted by path.
	Inputs []InputDigest
	// End is the offset at which the rest of the lock starts.
	End int
}

// An InputDigest is a manifest as it was when a lock was made.
type InputDigest struct{ Path, Digest model.Text }

// Digest returns the digest of a file as headers record it. A checkout with CRLF has the same.
func Digest(f *engine.File) string {
	raw, _ := f.Raw() // the file's parser reports what cannot be read
	return fmt.Sprintf("%s%x", digestPrefix, sha256.Sum256([]byte(strings.ReplaceAll(raw, "\r\n", "\n"))))
}

// Digests returns the digest of each input, by its path.
func (h *Header) Digests() map[string]model.Text {
	digests := make(map[string]model.Text, len(h.Inputs))
	for _, input := range h.Inputs {
		digests[input.Path.Value] = input.Digest
	}
	return digests
}

// String returns the header's lines.
func (h *Header) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "# lockcheck-lock: %s\n# command: %s\n", headerVersion, WriteCommand)
	fmt.Fprintf(&text, "# compiler: %s%s\n# python: %s\n", compilerPin, h.Compiler.Value, h.Python.Value)
	fmt.Fprintf(&text, "# platform: %s\n# policy: %s\n", h.Platform.Value, h.Policy.Value)
	for _, input := range h.Inputs {
		fmt.Fprintf(&text, "# input: %s %s\n", input.Path.Value, input.Digest.Value)
	}
	return text.String()
}

// ReadHeader reads the header of a generated lock, or says where it first departs from the form.
func ReadHeader(f *engine.File) (*Header, *Fault) {
	r := headerReader{rest: model.Text{Value: f.Text(), Span: f.Span(0, len(f.Text()))}}
	version, ok := r.next("# lockcheck-lock: ")
	switch {
	case !ok:
		return nil, headerFault(f.Whole(), "this lock does not start with the header that `"+WriteCommand+"` gives it")
	case version.Value != headerVersion:
		fault := headerFault(version.Span,
			fmt.Sprintf("this release of lockcheck reads version %s of the header, not %q", headerVersion, version.Value))
		fault.Help = "upgrade lockcheck, or " + fault.Help
		return nil, fault
	}
	var h Header
	r.expect("# command: ", WriteCommand, func(command string) bool { return command == WriteCommand })
	h.Compiler = r.expect("# compiler: "+compilerPin, "VERSION", isName)
	h.Python = r.expect("# python: ", "VERSION", isName)
	h.Platform = r.expect("# platform: ", "NAME", isName)
	h.Policy = r.expect("# policy: ", digestPrefix+"HEX", isDigest)
	for r.fault == nil && strings.HasPrefix(r.rest.Value, "# input:") {
		h.Inputs = append(h.Inputs, r.input(h.Inputs))
	}
	if r.fault != nil {
		return nil, r.fault
	}
	h.End = r.rest.Span.Start
	return &h, nil
}

// A headerReader takes lines from the top of a file, and keeps its first fault.
type headerReader struct {
	rest  model.Text
	fault *Fault
}

// next takes a line, and returns what follows its prefix or else all of it.
func (r *headerReader) next(prefix string) (value model.Text, found bool) {
	text := r.rest.Value
	end := strings.IndexAny(text, "\r\n")
	if end < 0 {
		end = len(text)
	}
	line := r.rest.Slice(0, len(strings.TrimRight(text[:end], " ")))
	after := strings.TrimPrefix(strings.TrimPrefix(text[end:], "\r"), "\n")
	r.rest = r.rest.Slice(len(text)-len(after), len(text))
	if !strings.HasPrefix(line.Value, prefix) {
		return line, false
	}
	return line.Slice(len(prefix), len(line.Value)), true
}

func (r *headerReader) expect(prefix, form string, valid func(string) bool) model.Text {
	value, found := r.next(prefix)
	if r.fault == nil && (!found || !valid(value.Value)) {
		r.fault = headerFault(value.Span, fmt.Sprintf("this line of the header must read %q", prefix+form))
	}
	return value
}

func (r *headerReader) input(earlier []InputDigest) InputDigest {
	space := -1
	line := r.expect("# input: ", "PATH "+digestPrefix+"HEX", func(line string) bool {
		space = strings.LastIndexByte(line, ' ') // a path may hold spaces
		return space > 0 && isDigest(line[space+1:])
	})
	if r.fault != nil {
		return InputDigest{}
	}
	input := InputDigest{Path: line.Slice(0, space), Digest: line.Slice(space+1, len(line.Value))}
	if len(earlier) > 0 && input.Path.Value <= earlier[len(earlier)-1].Path.Value {
		r.fault = headerFault(input.Path.Span, "the header must list each input once, sorted by path")
	}
	return input
}

func headerFault(at engine.Span, message string) *Fault {
	return &Fault{Span: at, Subject: "header", Message: message, Help: "run `" + WriteCommand + "`"}
}

func isDigest(text string) bool {
	digits, prefixed := strings.CutPrefix(text, digestPrefix)
	return prefixed && len(digits) == 2*sha256.Size && strings.Trim(digits, "0123456789abcdef") == ""
}
