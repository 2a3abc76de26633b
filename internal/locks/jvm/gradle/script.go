package gradle

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

const (
	maxDepth = 1000
	// maxStatement is how many tokens of one statement are kept. No declaration comes near it.
	maxStatement = 2000
)

// A script is what the literals of a build script say. It is never run.
type script struct {
	file         *engine.File
	declarations []declaration
	repositories []model.Text
	variables    variables
	// overrules says that it may give a module another version than is declared, or leave it out of the lock.
	overrules bool
	// unlocks says that it switches locking off, for some configurations or for all.
	unlocks bool
	// forced has the artifacts that it names in doing so.
	forced map[string]bool
}

var scriptParser = &engine.Parser[*script]{Limit: 8 << 20, Parse: parseScript}

// A block is the text between two braces.
type block struct {
	// name is the last part of the first word before it.
	name string
	// within is the nearest block that is more than a condition or a loop, which may be this one.
	within string
	// own says that it is about the script's own project, under no condition.
	own                          bool
	tooling, publishing, forcing bool
	opened                       engine.Span
	statement                    []token
	brackets, declaration        int
}

func parseScript(r *engine.Reading) (*script, error) {
	r.Comments("//")
	if err := format.Damage(r); err != nil {
		return nil, err
	}
	s := &script{file: r.File, variables: variables{}, forced: map[string]bool{}}
	s.unlocks = strings.Contains(r.Text, "deactivateDependencyLocking") || strings.Contains(r.Text, "unlockAllConfigurations")
	s.overrules = slices.ContainsFunc(overruling, func(word string) bool { return strings.Contains(r.Text, word) })
	l, blocks := &lexer{Reading: r}, []*block{{own: true}}
	for t := l.next(); t.Span.File != nil; t = l.next() {
		switch b := blocks[len(blocks)-1]; {
		case t.is("{") && len(blocks) > maxDepth:
			return nil, engine.Problemf(t.Span, "nesting goes deeper than the limit of %d levels", maxDepth)
		case t.is("{"):
			blocks = append(blocks, s.open(b, t))
		case t.is("}") && len(blocks) == 1:
			return nil, engine.Problemf(t.Span, "this brace closes nothing, so the script is not checked").Of(engine.Doubtful)
		case t.is("}"):
			s.finish(b)
			blocks = blocks[:len(blocks)-1]
		case !t.is(";"):
			b.add(t)
		case b.brackets <= 0 && len(b.statement) > 0 && !b.statement[len(b.statement)-1].is(",+=:"):
			r.Statement(b.statement[0].Span.Start, t.Span.Start)
			s.finish(b)
		}
	}
	if len(blocks) > 1 {
		return nil, engine.Problemf(blocks[len(blocks)-1].opened, "this brace is never closed, so the script is not checked").Of(engine.Doubtful)
	}
	s.finish(blocks[0])
	return s, nil
}

var overruling = []string{"resolutionStrategy", "dependencySubstitution", "enforcedPlatform", "ignoredDependencies", "LENIENT", "replacedBy"}

func (b *block) add(t token) {
	if t.is("([") {
		b.brackets++
	} else if t.is(")]") {
		b.brackets--
	}
	if len(b.statement) < maxStatement {
		b.statement = append(b.statement, t)
	}
}

func (s *script) open(outer *block, brace token) *block {
	b := &block{opened: brace.Span, declaration: outer.declaration}
	var head string
	if len(outer.statement) > 0 {
		head = outer.statement[0].Value
	}
	b.name = lastPart(head)
	declared := len(s.declarations)
	if s.finish(outer); len(s.declarations) > declared {
		b.declaration = len(s.declarations)
	} else if b.name != "version" {
		b.declaration = 0
	}
	switch b.within = b.name; b.name {
	case "if", "else", "for", "when", "each", "forEach", "try", "":
		b.within = outer.within
	case "maven", "ivy":
		if outer.within == "repositories" || outer.within == "forRepository" || strings.HasSuffix(head, "repositories."+b.name) {
			b.within = "repository"
		}
	}
	b.own = outer.own && (head == "dependencies" || head == "buildscript" || head == "plugins")
	b.forcing = outer.forcing || strings.Contains(head, "resolutionStrategy")
	b.tooling = outer.tooling || b.name == "buildscript"
	b.publishing = outer.publishing || strings.Contains(strings.ToLower(head), "publishing") || b.name == "uploadArchives"
	return b
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// finish takes in the statement that a block has gathered.
func (s *script) finish(b *block) {
	tokens := b.statement
	b.statement, b.brackets = tokens[:0], 0
	if len(tokens) < 2 {
		return
	}
	s.variables.read(tokens)
	if b.forcing || strings.Contains(tokens[0].Value, "resolutionStrategy") {
		for _, t := range tokens {
			for part := range strings.SplitSeq(t.Value, ":") {
				s.forced[part] = s.forced[part] || t.kind == text
			}
		}
	}
	switch head := tokens[0].Value; {
	case b.within == "dependencies":
		s.declare(b, tokens)
	case b.within == "plugins":
		s.declarePlugin(tokens)
	case b.name == "version" && b.declaration > 0 && (head == "strictly" || head == "require" || head == "prefer"):
		s.declarations[b.declaration-1].refine(head, firstText(tokens))
	case b.publishing:
	case b.within == "repository" && (head == "url" || head == "setUrl"), b.within == "repositories" && head == "maven", head == "repositories.maven":
		if url := firstText(tokens); strings.Contains(url.Value, "://") {
			s.repositories = append(s.repositories, url)
		}
	case b.within == "repositories" && wellKnown[head] != "":
		s.repositories = append(s.repositories, model.Text{Value: wellKnown[head], Span: tokens[0].Span})
	}
}

var wellKnown = map[string]string{
	"mavenCentral": "https://repo.maven.apache.org/maven2", "google": "https://dl.google.com/dl/android/maven2",
	"gradlePluginPortal": "https://plugins.gradle.org/m2", "jcenter": "https://jcenter.bintray.com",
}

func firstText(tokens []token) model.Text {
	if i := slices.IndexFunc(tokens, func(t token) bool { return t.kind == text }); i >= 0 {
		return tokens[i].Text
	}
	return model.Text{}
}

// at returns the zero token past the end.
func at(tokens []token, i int) token {
	if i < len(tokens) {
		return tokens[i]
	}
	return token{}
}
