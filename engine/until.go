package engine

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"time"
)

// Dated reports whether Until is a date.
func (ig *Ignore) Dated() bool {
	_, err := time.Parse(time.DateOnly, ig.Until)
	return err == nil
}

// untilClause takes any word after `until=`. After `until:` it takes only what is meant as a date, since
// "until: upstream signs it" is a reason like any other. A date in another form counts, so that it is refused and does not hold for ever.
var untilClause = sync.OnceValue(func() *regexp.Regexp {
	const (
		figures  = `\d\S*[-/]\S*[-/]\S*`
		withYear = `["']?(?:\S+ ){0,2}?(?:\d+[-./]){0,2}20\d\d(?:\d{4}|(?:[-./]\d+){1,2})?[[:punct:]]*`
	)
	return regexp.MustCompile(`(?i)(?:^|[ ,;])[(\[]*until ?(?:= ?(\S*)|: ?(` + figures + `|` + withYear + `))(?: |$)`)
})

// cutUntil takes the last day out of a reason.
func cutUntil(reason string) (until, rest string) {
	if !strings.Contains(strings.ToLower(reason), "until") {
		return "", reason
	}
	spaced := strings.Join(strings.Fields(reason), " ")
	match := untilClause().FindStringSubmatch(spaced)
	if match == nil {
		return "", reason
	}
	until = strings.Trim(match[1]+match[2], `"')],;.:`)
	return cmp.Or(until, "until="), strings.TrimSpace(strings.Replace(spaced, match[0], " ", 1))
}
