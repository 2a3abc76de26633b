package usage

import (
	"regexp"
	"strings"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
)

// SetRevision records the commit, tag or branch at which a YAML file uses a git repository.
// The revision must end its value. A commit takes its tag from the comment that follows it, and a
// comment that has yet to be written starts with lead.
func SetRevision(ref *model.Reference, revision model.Text, lead string) {
	version, room := trailingComment(revision.Span)
	switch fault := lookup.CommitFault(revision.Value); {
	case model.IsCommit(revision.Value):
		ref.Digest, ref.Tag = strings.ToLower(revision.Value), version.Text()
	case fault != "":
		ref.Tag, ref.Fault = revision.Value, fault
		return
	default:
		ref.Tag = revision.Value
	}
	if revision.Value == "" || revision.Span.Text() != revision.Value || room.File == nil {
		return
	}
	ref.Slot = model.Slot{Pin: revision.Span, Comment: room, CommentLead: lead}
	if version.File != nil && (version.Text() == ref.Tag || versionLike().MatchString(version.Text())) {
		ref.Slot.Comment, ref.Slot.CommentLead = version, ""
	}
}

var (
	versionLike = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^v?\d+(\.|$)|[/-]v\d`) })
	// versionComment takes the first word, without what pinning tools put before it. The first
	// group is for those leads that also begin ordinary sentences.
	versionComment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^#\s*(?:frozen:\s*|(?:renovate\s*:\s*)?(?:tag\s*=\s*|\S*[=@])|(renovate\s*:\s*(?:pin\s+)?|pin\s+|(?:tag|version):\s*))?` +
			`(\w[\w./+-]*\w|\w)(?:[\s,;]+(.*))?$`)
	})
)

// maxTrailing is the most text after a value in which a comment is looked for.
const maxTrailing = 1000

// trailingComment returns the tag that the comment after a value names, and the place at which a
// comment can be added. Either may be zero.
func trailingComment(value engine.Span) (version, room engine.Span) {
	file := value.File
	if file == nil {
		return version, room
	}
	line := file.Line(file.Position(value.End).Line)
	if line.End-line.Start > maxTrailing || value.Start < line.Start || inBlockScalar(file.Text(), line, value) {
		return version, room
	}
	rest := file.Span(value.End, line.End).Text()
	code, _, commented := strings.Cut(strings.ReplaceAll(rest, "\t", " "), " #")
	code = strings.TrimRight(code, " ")
	// In flow style more can follow. A comment is this value's only if no other revision shares the line.
	whole := file.Span(line.Start, value.End+len(code)).Text()
	if len(code) > 1 && (!strings.ContainsAny(code[len(code)-1:], "}],") || strings.Count(whole, "uses")+strings.Count(whole, "rev:") > 1) {
		return version, room
	}
	end := value.End + len(code)
	room = file.Span(end, end)
	if !commented {
		return version, room
	}
	start := end + strings.IndexByte(rest[len(code):], '#')
	comment := file.Span(start, line.End).Text()
	if m := versionComment().FindStringSubmatchIndex(comment); m != nil {
		alone := m[2] < 0 && (m[6] == m[7] || comment[m[6]] == '#')
		if word := comment[m[4]:m[5]]; !model.IsCommit(word) && (alone || versionLike().MatchString(word)) {
			version = file.Span(start+m[4], start+m[5])
		}
	}
	return version, room
}

// inBlockScalar reports whether a value stands under a | or >, where # starts no comment.
func inBlockScalar(text string, line, value engine.Span) bool {
	return !strings.Contains(text[line.Start:value.Start], ": ") && !strings.HasSuffix(strings.TrimRight(text[:line.Start], " \t\r\n"), ":")
}
