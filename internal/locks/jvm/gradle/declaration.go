package gradle

import (
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
)

// A declaration is one dependency or plugin as a script writes it.
type declaration struct {
	configuration string
	// notation is GROUP:NAME:VERSION or a part of that. A variable or a catalog's accessor is ${NAME}.
	notation model.Text
	// version is set where it is written apart.
	version model.Text
	// own says that it counts for the script's own project under no condition, and tooling that it is for the build itself.
	own, tooling bool
}

// refine takes in a line of a version block. It spells the result in the short notation, STRICT!!PREFERRED.
func (d *declaration) refine(how string, version model.Text) {
	strict, preferred, _ := strings.Cut(d.version.Value, "!!")
	switch {
	case version.Value == "":
	case how == "strictly":
		d.version = model.Text{Value: version.Value + "!!" + preferred, Span: version.Span}
	case how == "require" && preferred == "":
		d.version = version
	case how == "prefer" && (strict == "" || dynamic(strict)):
		if !strings.Contains(d.version.Value, "!!") {
			strict = ""
		}
		d.version = model.Text{Value: strict + "!!" + version.Value, Span: version.Span}
	}
}

func (s *script) declare(b *block, tokens []token) {
	d, args := declaration{configuration: tokens[0].Value, own: b.own, tooling: b.tooling}, tokens[1:]
	switch {
	case d.configuration == "if" || d.configuration == "else": // one without braces
		if i := slices.IndexFunc(args, func(t token) bool { return t.kind == word && isConfiguration(t.Value) }); i >= 0 {
			s.declare(&block{tooling: b.tooling}, args[i:min(len(args), i+maxStatement/100)])
		}
		return
	case d.configuration == "add":
		comma := slices.IndexFunc(args, func(t token) bool { return t.is(",") })
		d.configuration, args = firstText(args[:max(comma, 0)]).Value, args[comma+1:]
	case slices.Contains([]string{"val", "var", "def", "println", "exclude"}, d.configuration), at(args, 0).is("=.+"):
		return
	}
	if name := named(args, "name"); name.Value != "" && named(args, "group").Value != "" {
		d.notation, d.version = model.Text{Value: named(args, "group").Value + ":" + name.Value, Span: name.Span}, named(args, "version")
		s.declarations = append(s.declarations, d)
		return
	}
	for _, d.notation = range notations(args, isConfiguration(d.configuration)) {
		s.declarations = append(s.declarations, d)
	}
}

// notations returns the modules that arguments name. Only in a configuration that is known for one does a variable count.
func notations(args []token, sure bool) (found []model.Text) {
	var strs []model.Text
	for len(args) > 0 {
		t, called := args[0], at(args, 1).is("(")
		value, rest := expression(args)
		switch name := lastPart(t.Value); {
		case t.kind == text && strings.Contains(value.Value, ":"):
			found = append(found, value)
		case t.kind == text:
			if strs = append(strs, value); len(strs) == 3 && len(found) == 0 && sure { // Kotlin takes the three parts one by one
				return []model.Text{{Value: strs[0].Value + ":" + strs[1].Value + ":" + value.Value, Span: value.Span}}
			}
		case t.kind == mark, called && slices.Contains(wrappers, name):
			rest = args[1:]
		case called && (name == "findLibrary" || name == "findBundle"):
			kind := map[string]string{"findBundle": "bundles."}[name]
			return append(found, model.Text{Value: "${libs." + kind + firstText(args).Value + "}", Span: t.Span})
		case slices.Contains(local, name), slices.Contains(local, firstPart(t.Value)), at(args, 1).is(":="):
			return found
		case sure, strings.HasPrefix(t.Value, "libs."):
			if found = append(found, value); called {
				return found
			}
		}
		args = rest
	}
	return found
}

var (
	// wrappers take a module and give it back.
	wrappers = []string{"platform", "enforcedPlatform", "testFixtures", "variantOf", "create", "listOf"}
	// local names what is in the repository, or comes with Gradle or a plugin in that plugin's version.
	local = []string{
		"project", "projects", "rootProject", "files", "fileTree", "sourceSets", "configurations", "tasks", "output", "it",
		"gradleApi", "gradleTestKit", "gradleKotlinDsl", "localGroovy", "kotlin", "embeddedKotlin", "compose",
	}
)

func firstPart(name string) string {
	first, rest, _ := strings.Cut(name, ".")
	if (first == "rootProject" || first == "project") && rest != "" { // which only leads to a variable
		return firstPart(rest)
	}
	return first
}

// expression joins the strings and variables that have plus signs between them.
func expression(tokens []token) (joined model.Text, rest []token) {
	joined.Span = at(tokens, 0).Span
	for {
		switch t := at(tokens, 0); {
		case t.kind == word && strings.HasSuffix(strings.ToLower(t.Value), "property") && at(tokens, 2).kind == text:
			joined.Value += "${" + tokens[2].Value + "}"
		case t.kind == word:
			joined.Value += "${" + t.Value + "}"
		case t.kind == text:
			joined.Value += t.Value
		}
		if !at(tokens, 1).is("+") {
			return joined, tokens[min(1, len(tokens)):]
		}
		tokens = tokens[2:]
	}
}

// named returns the value of a named argument.
func named(args []token, name string) (value model.Text) {
	for i, t := range args {
		if t.Value == name && at(args, i+1).is(":=") {
			value, _ = expression(args[i+2:])
			break
		}
	}
	return value
}

// declarePlugin reads id("ID") version "1.0", or alias(libs.plugins.NAME). A plugin with no version is Gradle's, or is declared elsewhere.
func (s *script) declarePlugin(tokens []token) {
	d, id := declaration{tooling: true}, firstText(tokens)
	version := slices.IndexFunc(tokens, func(t token) bool { return t.kind == word && t.Value == "version" })
	switch head := tokens[0].Value; {
	case head == "alias":
		d.notation, _ = expression(tokens[2:])
	case version > 0 && (head == "id" || head == "kotlin"):
		if head == "kotlin" {
			id.Value = "org.jetbrains.kotlin." + id.Value
		}
		if at(tokens, version+1).is("(") {
			version++
		}
		d.notation = model.Text{Value: pluginModule(id.Value), Span: id.Span.Or(tokens[0].Span)}
		d.version, _ = expression(tokens[version+1:])
	default:
		return
	}
	s.declarations = append(s.declarations, d)
}

// pluginModule returns the module by which repositories know a plugin.
func pluginModule(id string) string { return id + ":" + id + ".gradle.plugin" }

// buckets are the ends of the names of configurations to which dependencies are added, with those of the ones that resolve them.
var buckets = map[string][]string{
	"implementation": {"compileclasspath", "runtimeclasspath"}, "api": {"compileclasspath", "runtimeclasspath"},
	"compileonly": {"compileclasspath"}, "runtimeonly": {"runtimeclasspath"},
	"annotationprocessor": {"annotationprocessor"}, "classpath": {"classpath"},
}

func isConfiguration(name string) bool {
	return resolvers(name) != nil || name == "kapt" || name == "ksp"
}

// resolvers returns, in lower case, the configurations that surely resolve what is added to one.
func resolvers(configuration string) (names []string) {
	configuration = strings.ToLower(configuration)
	for bucket, ends := range buckets {
		if sourceSet, ok := strings.CutSuffix(configuration, bucket); ok {
			for _, end := range ends {
				if names = append(names, sourceSet+end); sourceSet == "" && end != bucket { // Android has a classpath for each variant
					names = append(names, "debug"+end, "release"+end)
				}
			}
		}
	}
	return names
}
