// Package published prints what the envelope commands find out about a published project.
package published

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/lockcheck/lockcheck/cmd/lockcheck/internal/console"
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/envelope"
	"github.com/lockcheck/lockcheck/reporters"
)

// A Status is the report of `envelope status`. Its JSON is a promise: fields may be added, never changed.
type Status struct {
	Version int `json:"version"`
	Project struct {
		Name string `json:"name"`
		Path string `json:"path"`
	} `json:"project"`
	Claimed   string  `json:"claimed"`
	Readiness group   `json:"readiness"`
	Attested  group   `json:"attested"`
	Levels    []group `json:"levels"`

	claimed envelope.Level
	fails   bool
}

// A group is readiness, or one level.
type group struct {
	of envelope.Level
	// Level is the number of a level that has one.
	Level    int            `json:"level,omitempty"`
	State    envelope.State `json:"state"`
	Criteria []criterion    `json:"criteria"`
}

type criterion struct {
	ID     string         `json:"id"`
	Title  string         `json:"title"`
	State  envelope.State `json:"state"`
	Reason string         `json:"reason"`
	Next   string         `json:"next"`
	Causes []cause        `json:"causes"`
}

type cause struct {
	Message string `json:"message"`
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
}

// place starts the line of a cause that has one.
func (c cause) place() string {
	if c.Path == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", c.Path, c.Line)
}

// NewStatus judges a project.
func NewStatus(subject envelope.Subject, evidence envelope.Evidence) *Status {
	results := subject.Status(evidence)
	s := &Status{Version: 1, Claimed: subject.Claimed.String(), claimed: subject.Claimed, Readiness: newGroup(results, envelope.Ready)}
	s.Attested = newGroup(results, envelope.Attested)
	s.Project.Name, s.Project.Path = engine.Redact(subject.Project.Name), subject.Project.File.Path
	for level := envelope.Level1; level <= envelope.Level3; level++ {
		s.Levels = append(s.Levels, newGroup(results, level))
	}
	// Every project claims to load, which is the first rule.
	s.fails = results[0].State == envelope.NotMet ||
		slices.ContainsFunc(results, func(r envelope.Result) bool { return r.State == envelope.NotMet && subject.Claimed.Includes(r.Level) })
	return s
}

// Fails reports whether something that the project claims is not met.
func (s *Status) Fails() bool { return s.fails }

func newGroup(results []envelope.Result, level envelope.Level) group {
	g := group{of: level, Level: max(int(level-envelope.Level1)+1, 0), State: envelope.StateOf(results, level)}
	for _, r := range results {
		if r.Level != level {
			continue
		}
		c := criterion{ID: r.ID, Title: r.Title, State: r.State, Reason: engine.Redact(r.Reason), Next: engine.Redact(r.Next), Causes: []cause{}}
		for _, f := range r.Findings {
			one := cause{Message: engine.Redact(f.Message)}
			if file := f.Span.File; file != nil {
				one.Path, one.Line = file.Path, file.Position(f.Span.Start).Line
			}
			c.Causes = append(c.Causes, one)
		}
		g.Criteria = append(g.Criteria, c)
	}
	return g
}

// WriteText writes the report for people.
func (s *Status) WriteText(w io.Writer, colored bool) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "Project %s (%s), held to the level `%s`\n", reporters.Plain(s.Project.Name), reporters.Plain(s.Project.Path), s.Claimed)
	for _, g := range s.groups() {
		if g.of == envelope.Level1 && s.claimed < envelope.Level1 {
			fmt.Fprintln(out, "\nThe levels below are vaibify's. The project claims none of them, and can be published without them.")
		}
		fmt.Fprintf(out, "\n%s\n", console.Paint(colored, g.heading(), color.Bold))
		for _, c := range g.Criteria {
			c.write(out, colored)
		}
	}
	return out.Flush()
}

func (s *Status) groups() []group { return append([]group{s.Readiness, s.Attested}, s.Levels...) }

func (g group) name() string {
	switch g.of {
	case envelope.Ready:
		return "Reproduction-ready"
	case envelope.Attested:
		return "Attested"
	default:
		return fmt.Sprint("Level ", g.Level)
	}
}

func (g group) heading() string {
	answer := map[envelope.State]string{envelope.Met: "yes", envelope.NotMet: "no", envelope.Unknown: "unknown"}[g.State]
	if g.Level > 0 {
		answer = spell(g.State)
	}
	heading := g.name() + ": " + answer
	if g.State == envelope.NotMet && !slices.ContainsFunc(g.Criteria, func(c criterion) bool { return c.State == envelope.NotMet }) {
		heading += ", because of what it builds on"
	}
	return heading
}

func spell(state envelope.State) string { return strings.ReplaceAll(string(state), "-", " ") }

var stateColors = map[envelope.State]color.Attribute{
	envelope.Met: color.FgGreen, envelope.NotMet: color.FgRed, envelope.Unknown: color.FgCyan, envelope.NotApplicable: color.Faint,
}

func (c criterion) write(out io.Writer, colored bool) {
	const width, shown = len(envelope.NotApplicable), 3
	indent := strings.Repeat(" ", width+4)
	fmt.Fprintf(out, "  %s  %s", console.Paint(colored, fmt.Sprintf("%-*s", width, spell(c.State)), stateColors[c.State]), c.Title)
	if c.State == envelope.NotApplicable {
		fmt.Fprintf(out, " (%s)", c.Reason)
	}
	fmt.Fprintln(out)
	if len(c.Causes) == 0 && c.Next != "" {
		fmt.Fprintf(out, "%s%s; %s\n", indent, c.Reason, c.Next)
	}
	for _, one := range c.Causes[:min(shown, len(c.Causes))] {
		fmt.Fprintf(out, "%s%s\n", indent, reporters.Plain(one.place()+one.Message))
	}
	if more := len(c.Causes) - shown; more > 0 {
		fmt.Fprintf(out, "%sand %d more\n", indent, more)
	}
	if len(c.Causes) > 0 {
		fmt.Fprintf(out, "%snext: %s\n", indent, reporters.Plain(c.Next))
	}
}
