package model

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine"
)

// A Job is commands that run one after another on one machine: a CI job, a stage of a Dockerfile,
// the hooks of a dev container, or a script or Makefile taken by itself.
type Job struct {
	Kind JobKind
	Name Text
	// Parent is the stage that a Dockerfile's stage continues.
	Parent *Job
	// Runners are the literal labels of a CI job's machine. There are none if they vary.
	Runners []Text
	// Services are the host names of the containers that run beside a CI job.
	Services []string
	Caches   []Cache
	// Actions are the remote actions that its steps use, as they are written.
	Actions []Text
	// Commands are in the order in which they would run, with those of called scripts and make targets.
	Commands []*Command
	// Unread are the parts in a language that is not followed, such as PowerShell, and Unparsed
	// those with a syntax error. Either may do anything.
	Unread, Unparsed []Text
}

// JobKind says what runs a job.
type JobKind int

// The kinds of job.
const (
	CIJob JobKind = iota
	ImageStage
	DevContainer
	// CompositeAction is an action taken by itself. Other repositories may use it, in their own checkout.
	CompositeAction
	// Standalone is a script or Makefile taken by itself. It may exist to update the locks.
	Standalone
)

// A Cache is a store of dependencies that a CI job restores.
type Cache struct {
	// Span is where the files of its key are named, or should be.
	Span      engine.Span
	Ecosystem Ecosystem
	// Globs match the files that go into its key, from the root. One that starts with ! takes files out.
	Globs []string
	// Setting names the key that a person edits to add a file.
	Setting string
}

// A Command is one run of a program, after expansion. A Dockerfile's ADD is one too, named "ADD".
type Command struct {
	Job *Job
	// Span runs from the program to the last argument.
	Span engine.Span
	// Name is the program without its directory and wrappers: "pip" for `sudo .venv/bin/python -m pip`.
	Name string
	// Program is the file that is run, as the command names it.
	Program Word
	Args    []Word
	// Editor is behind [Command.Edit] and its like. It is nil if the command cannot be edited.
	Editor Editor

	// Dir is the working directory as the command sees it. [Command.Locate] leads from there to the repository.
	Dir    string
	Mounts *Mount
	// Env has the variables of its environment that the repository sets. A builtin that
	// only tests or steers, such as test or exit, has those that its shell started with.
	Env map[string]Word

	// Pipe has the commands that write to its standard input. Input is a here-document or
	// here-string, and InputFile and OutputFile are redirections.
	Pipe                         []*Command
	Input, InputFile, OutputFile Word

	// Step is the CI step that it belongs to, or nil.
	Step *Step
	// Caller is the command that started its script or make target, or nil.
	Caller *Command
	// Conditional says that it runs only if a test comes out one way.
	Conditional bool
	// Tested says that its outcome chooses what runs next, as after `if` or before ||.
	Tested bool
	// Unheeded says that its script carries on in the same way if it fails.
	Unheeded bool
	// Mask is what keeps its failure from failing the job, or nil.
	Mask *engine.Note
	// OnSuccess and OnFailure lead to the commands that may run next, in its script or after it.
	// Each loop is taken once, so they never lead back.
	OnSuccess, OnFailure Sequel
}

// A Sequel is a place on the way through a job: a command, or else up to two ways on. The zero
// value leads nowhere.
type Sequel struct {
	Command  *Command
	Next, Or *Sequel
}

// A Step is a step of a CI job.
type Step struct {
	ID string
	// Conditions are those of the job and the step, as written.
	Conditions []Text
}

// A Word is an argument or a variable's value. A part that the repository does not give stays in
// it as ${NAME}.
type Word struct {
	Text
	// From has the commands whose output went into it.
	From []*Command
	// Origin is the value, as written, of a variable that went into it.
	Origin engine.Span
	// Varies says that this is a default, or one of several values that it can have.
	Varies bool
}

// Known reports whether the repository gives all of the word.
func (w Word) Known() bool { return !strings.Contains(w.Value, "$") }

// Opaque reports whether the repository gives nothing of the word, so that it could be an option too.
func (w Word) Opaque() bool {
	return strings.HasPrefix(w.Value, "${") && strings.IndexByte(w.Value, '}') == len(w.Value)-1
}

// Flag reports whether a variable of the command's environment is set, and not to a word for "no".
func (c *Command) Flag(name string) bool {
	switch strings.ToLower(c.Env[name].Value) {
	case "", "0", "false", "no", "off", "n", "f":
		return false
	}
	return true
}

// Is reports whether the command is the one that a phrase such as "pip check" names: the same
// program, with the phrase's other words among its arguments, in that order.
func (c *Command) Is(phrase string) bool {
	if !strings.Contains(phrase, c.Name) {
		return false // quickly, since every command meets every phrase
	}
	words := strings.Fields(phrase)
	if len(words) > 2 && words[1] == "-m" {
		words = words[2:]
	}
	if len(words) == 0 || words[0] != c.Name && !strings.HasSuffix(words[0], "/"+c.Name) {
		return false
	}
	words = words[1:]
	for _, arg := range c.Args {
		if len(words) > 0 && arg.Value == words[0] {
			words = words[1:]
		}
	}
	return len(words) == 0
}

// Trail returns the place from which the command's script or make target is reached, if there is one.
func (c *Command) Trail() []engine.Note {
	first := c
	for first.Caller != nil {
		first = first.Caller
	}
	if first.Span.File == c.Span.File {
		return nil
	}
	return []engine.Note{{Span: first.Span, Message: "reached from here"}}
}
