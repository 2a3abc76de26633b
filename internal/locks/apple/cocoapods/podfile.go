package cocoapods

import (
	"crypto/sha1"
	"fmt"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/ruby"
)

// A podfile is what the literal lines of a Podfile say.
type podfile struct {
	file    *engine.File
	pods    []pod
	sources []model.Registry
}

// A pod is one call of that name.
type pod struct {
	ruby.Request
	scope
}

// A scope says when a line runs.
type scope struct {
	// method is the one in whose body it lies, if any.
	method      string
	conditional bool
}

var podfileParser = &engine.Parser[*podfile]{Parse: parsePodfile}

func parsePodfile(r *engine.Reading) (*podfile, error) {
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	r.Comments("#")
	p := podfileReader{podfile: podfile{file: r.File}, calls: map[string][]string{}}
	for tokens := range ruby.Statements(r.File) {
		r.Statement(tokens[0].Span.Start, tokens[len(tokens)-1].Span.End)
		p.read(tokens)
	}
	called := p.called()
	for i := range p.pods {
		p.pods[i].conditional = p.pods[i].conditional || !called[p.pods[i].method] || p.redefined
	}
	return &p.podfile, nil
}

type podfileReader struct {
	podfile
	blocks ruby.Blocks[scope]
	// calls has what each method surely calls. The file itself is the method "".
	calls map[string][]string
	// left says that what follows may not run, and redefined that `pod` is the file's own.
	left, redefined bool
}

func (p *podfileReader) read(tokens []ruby.Token) {
	current := p.blocks.Current()
	current.conditional = current.conditional || p.left || p.blocks.Lost || slices.ContainsFunc(tokens, ruby.IsCondition)
	inner := scope{method: current.method, conditional: true}
	switch first := tokens[0]; {
	case first.Kind != ruby.Word:
	case first.Value == "pod":
		if request, ok := ruby.ParseRequest(tokens[1:]); ok {
			p.pods = append(p.pods, pod{request, current})
		}
	case first.Value == "source":
		if request, ok := ruby.ParseRequest(tokens[1:]); ok {
			p.sources = append(p.sources, model.Registry{URL: request.Name})
		}
	case first.Value == "target", first.Value == "abstract_target":
		inner = current
	case first.Value == "def" && len(tokens) > 1:
		inner, p.redefined = scope{method: tokens[1].Value}, p.redefined || tokens[1].Value == "pod"
	case first.Value == "return", first.Value == "next":
		p.left = true
	case !current.conditional:
		p.calls[current.method] = append(p.calls[current.method], first.Value)
	}
	p.blocks.Follow(tokens, inner)
	if p.blocks.Current() == p.blocks.Top && current.method != "" { // a return leaves only its own method
		p.left = false
	}
}

// called returns the methods that surely run.
func (p *podfileReader) called() map[string]bool {
	called := map[string]bool{}
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		if method := queue[0]; !called[method] {
			called[method], queue = true, append(queue, p.calls[method]...)
		}
	}
	return called
}

// loadManifest reads a Podfile by itself. It returns nil if it cannot be read.
func loadManifest(s *engine.Snapshot, f *engine.File) *model.Manifest {
	p, ok := podfileParser.Get(s, f)
	if !ok {
		return nil
	}
	return p.model()
}

func (p *podfile) model() *model.Manifest {
	m := &model.Manifest{File: p.file, Ecosystem: model.CocoaPods, Registries: p.sources, Lock: locks.In(p.file.Dir(), create)}
	for _, pod := range p.pods {
		m.Requirements = append(m.Requirements, model.Requirement{Name: pod.Name, Wanted: pod.Constraint})
	}
	return m
}

// checksum returns the Podfile's, which is the recorded one if only the way in which it was saved differs.
func (p *podfile) checksum(recorded string) string {
	raw, _ := p.file.Raw() // it has been parsed
	unix, sum := strings.ReplaceAll(p.file.Text(), "\r\n", "\n"), ""
	for _, text := range []string{unix, strings.ReplaceAll(unix, "\n", "\r\n"), raw} {
		if sum = fmt.Sprintf("%x", sha1.Sum([]byte(text))); sum == recorded {
			break
		}
	}
	return sum
}
