package usage

import (
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format"
)

// Archive records a file that a build declares with a place for its checksum, and then runs or builds.
// The hash is zero where none is given, and help then says how to add one.
func (u *Usage) Archive(url model.Text, hash model.Hash, help string) {
	u.Addresses = append(u.Addresses, url)
	if !IsRemote(url.Value) || format.IsThisMachine(format.Host(url.Value)) {
		return
	}
	d := download(url.Span, url.Value)
	if d.Run, d.Hash = true, hash; hash == (model.Hash{}) {
		d.Verdict, d.Message, d.Help = model.Floating, url.Value+" is downloaded and run with no check against a committed hash", help
	}
	u.Downloads = append(u.Downloads, d)
}
