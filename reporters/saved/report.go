// Package saved is the JSON report of a run. The pages are drawn from it alone, so that a report
// that is read back gives the same page as the run did.
package saved

// Version is that of the format.
const Version = 1

// A Report is a promise: fields may be added, never changed.
type Report struct {
	Version int `json:"version"`
	// Name is the repository's, if the user gave one.
	Name     string    `json:"name,omitempty"`
	Findings []Finding `json:"findings"`
	Summary  Summary   `json:"summary"`

	Unread     []Unread     `json:"unread"`
	PassedOver []PassedOver `json:"passedOver"`
	Kinds      []Kind       `json:"kinds"`
	Ignores    []Ignore     `json:"ignores"`
	// Rules are those that have a finding.
	Rules []Rule `json:"rules"`
	// Run is nil in a report that has only findings and a summary.
	Run *Run `json:"run"`
}

// A Run says what was asked of a run, and whether it finished.
type Run struct {
	Lockcheck string     `json:"lockcheck"`
	FailOn    string     `json:"failOn"`
	Paths     []string   `json:"paths"`
	Excluded  []string   `json:"excluded"`
	RulesOff  []string   `json:"rulesOff"`
	Overrides []Override `json:"overrides"`
	// Unfinished has the errors that kept the run from finishing.
	Unfinished []string `json:"unfinished"`
}

// An Override turns rules off for some paths.
type Override struct {
	Paths   []string `json:"paths"`
	Disable []string `json:"disable"`
}

// A Finding is one thing that a rule has to say about one place.
type Finding struct {
	Rule        string `json:"rule"`
	Code        string `json:"code"`
	Category    string `json:"category"`
	Severity    string `json:"severity"`
	Path        string `json:"path"`
	Line        int    `json:"line"`
	Column      int    `json:"column"`
	EndLine     int    `json:"endLine"`
	EndColumn   int    `json:"endColumn"`
	Subject     string `json:"subject"`
	Message     string `json:"message"`
	Help        string `json:"help"`
	Cause       string `json:"cause,omitempty"`
	Fixable     bool   `json:"fixable"`
	Pinnable    bool   `json:"pinnable"`
	Fingerprint string `json:"fingerprint"`
	Related     []Note `json:"related"`
}

// A Note points to another place that explains a finding.
type Note struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

// A Summary counts findings and inputs.
type Summary struct {
	Errors    int `json:"errors"`
	Warnings  int `json:"warnings"`
	Unknown   int `json:"unknown"`
	Ignored   int `json:"ignored"`
	Baselined int `json:"baselined"`
	Outdated  int `json:"outdated"`
	Files     int `json:"files"`
	Inputs    int `json:"inputs"`
	Pinned    int `json:"pinned"`

	Coverage Coverage `json:"coverage"`
}

// Coverage counts the inputs in each state.
type Coverage struct {
	Pinned      int `json:"pinned"`
	VersionOnly int `json:"versionOnly"`
	Floating    int `json:"floating"`
	Unknown     int `json:"unknown"`
}

// Inputs returns the number of inputs in any state.
func (c Coverage) Inputs() int { return c.Pinned + c.VersionOnly + c.Floating + c.Unknown }

// Plus returns the sum of two counts.
func (c Coverage) Plus(d Coverage) Coverage {
	return Coverage{c.Pinned + d.Pinned, c.VersionOnly + d.VersionOnly, c.Floating + d.Floating, c.Unknown + d.Unknown}
}

// A Kind is the coverage of one kind of input.
type Kind struct {
	Kind string `json:"kind"`
	Coverage
}

// An Unread is a file that pulls in outside content, and has no reader.
type Unread struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
}

// A PassedOver is a directory in which nothing is discovered.
type PassedOver struct {
	Path  string `json:"path"`
	Files int    `json:"files"`
}

// An Ignore is an exception, written at Path and Line.
type Ignore struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	// Files and Subject are the patterns that narrow it. Either may be empty.
	Files   string `json:"files"`
	Subject string `json:"subject"`
	Until   string `json:"until"`
	Expired bool   `json:"expired"`
	// Shared says that it is in an organisation's file, and serves many repositories.
	Shared   bool `json:"shared"`
	Silenced int  `json:"silenced"`
}

// A Rule says what must hold.
type Rule struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
}
