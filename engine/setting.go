package engine

// A Setting is one key under `settings` in the configuration. Declare it as a package variable
// and list it in each rule that depends on it.
type Setting struct {
	// Owner is the name of the rule or category under which the key is written.
	Owner string
	Key   string
	// Doc is one sentence for editors.
	Doc  string
	Kind SettingKind
	// Choices lists the values that a word may take. With none, it may take any.
	Choices []string
	// Groups lets a [WordsSetting] be a map from these names to lists, in place of one list.
	Groups  []string
	Default Value
	// Strict replaces Default under the strict preset.
	Strict *Value
}

// SettingKind says what a setting holds, and so which field of its [Value] counts.
type SettingKind int

// The kinds of setting.
const (
	BoolSetting  SettingKind = iota // Value.Bool
	WordSetting                     // Value.Word
	PathSetting                     // Value.Word, a path inside the root
	WordsSetting                    // Value.List
	GlobsSetting                    // Value.List, for [MatchAny]
)

// A Value is what a setting is set to.
type Value struct {
	Bool bool
	Word string
	List []string
	// Groups has the lists of a setting that is written as a map.
	Groups map[string][]string
	// Span is where the configuration sets it. It is zero for a default.
	Span Span
}

// Set reports whether the value comes from the configuration.
func (v Value) Set() bool { return v.Span.File != nil }

// Get returns the setting's value in a snapshot.
func (st *Setting) Get(s *Snapshot) Value {
	if value, ok := s.options.Settings[st]; ok {
		return value
	}
	if s.options.Strict && st.Strict != nil {
		return *st.Strict
	}
	return st.Default
}

// Configuration returns the paths of the configuration files that are in force.
// It is meant for lockcheck's own rules.
func (s *Snapshot) Configuration() []string { return s.options.Configuration }
