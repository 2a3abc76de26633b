package model

import "github.com/lockcheck/lockcheck/engine"

// An Install is a command that fetches packages, with what its tool's reader makes of it.
type Install struct {
	Command *Command
	// Ecosystem is [System] for the packages of an operating system.
	Ecosystem Ecosystem
	Verdict   Verdict
	// Subject is the packages or the file concerned. Message and Help explain any verdict but [Fixed].
	Subject, Message, Help string
	// Formerly is the subject under which an earlier lockcheck may have stored it, if that is another; see [engine.Finding].
	Formerly string
	// Cause is that of its finding; see [engine.Finding].
	Cause   string
	Related []engine.Note
	Repair

	// Locks are the paths of the locks, or other requirements files, that it installs from.
	Locks []string
	// Registries are the package sources that its options and variables name. A part of an address
	// that the repository does not give stays in it as ${NAME}.
	Registries []Registry
	// Hashless is the lock whose want of hashes is all that is wrong with it, or "".
	Hashless string
	// HashesOptional says that it would also accept its lock if the hashes were taken out.
	HashesOptional bool
	// Isolated says that the packages go to an environment of their own, as a tool's do.
	Isolated bool
	// Family is the NAME of `lockcheck lock install NAME`, and Python the environment that it fills.
	Family Word
	Python string
}

// A Repair is what `lockcheck pin` would do about an install or a download. It is zero if no one edit is right.
type Repair struct {
	// Suggestion needs no server, and Lookup needs one. At most one is set.
	Suggestion *engine.Fix
	Lookup     *engine.Lookup
}

// System is the space of an operating system's packages.
const System Ecosystem = "system"

// A Verdict says whether the same commit always fetches the same bytes.
type Verdict int

// The verdicts, from best to worst.
const (
	// Fixed means that it does, or fails.
	Fixed Verdict = iota
	// Unknowable means that the repository does not hold the answer.
	Unknowable
	// Unenforced means that there is a lock, from which the command is free to depart.
	Unenforced
	// Floating means that nothing fixes the content.
	Floating
	// LockMissing means that the command calls for a lock that the repository lacks.
	LockMissing
)

// A Download is a file or repository that a command fetches by its address.
type Download struct {
	Command *Command
	URL     Word
	// Unverified has, sorted, each address that the command's runs fetch and do not fix, as in a loop or a matrix.
	Unverified []string
	// Verdict is [Fixed], [Unknowable] or [Floating]. Message and Help explain any but the first.
	Verdict       Verdict
	Message, Help string
	// Hash is the checksum that a build file declares beside the address, if it does.
	Hash Hash
	// Run says that the content is executed as it came.
	Run     bool
	Related []engine.Note
	Repair

	// By says what fixes it, or would. A command's download is always [ByHash].
	By Means
	// Revision is the commit, tag, branch or range of versions that a build file declares.
	Revision string
	// Slot is where a build file would take the missing commit, version or SHA-256 in hex. It may be zero.
	Slot Slot
}

// A Means is the best way that a download's tool has to fix it.
type Means int

// The means.
const (
	ByHash Means = iota
	ByCommit
	// ByVersion does not fix the content, even where the verdict is [Fixed].
	ByVersion
)
