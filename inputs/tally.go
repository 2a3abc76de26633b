package inputs

import (
	"cmp"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
)

// tallyLock puts each remote package of a lock into the summary.
func tallyLock(s *engine.Snapshot, lock *model.Lock) {
	for _, pkg := range lock.Packages {
		if pkg.Source.Kind == model.FromPath {
			continue
		}
		in := engine.Input{Span: lock.File.Whole(), Name: pkg.Name.Value, State: packageState(lock, pkg), Kind: string(cmp.Or(pkg.Ecosystem, lock.Ecosystem))}
		if pkg.Name.Span.File == lock.File {
			in.Span = pkg.Name.Span
		}
		if in.State == engine.InputVersionOnly && pkg.HashOptional {
			in.Excuse, in.Help = "its tool records none for such a package", lock.AddHashes
		}
		s.Tally(in)
	}
}

func packageState(lock *model.Lock, pkg *model.Package) engine.InputState {
	switch pin := pkg.Pin(); {
	case pin == model.PinUnknown:
		return engine.InputUnknown
	case pin.Fixed() && (pin != model.PinnedByHash || len(lock.Waivers) == 0):
		return engine.InputPinned
	case pkg.Floating, pkg.Source.Kind != model.FromRegistry && !pkg.HashOptional:
		return engine.InputFloating
	}
	return engine.InputVersionOnly
}

func tallyReference(s *engine.Snapshot, ref *model.Reference) {
	in := engine.Input{Span: ref.Written.Span, Name: ref.Written.Value, Kind: string(ref.Kind)}
	switch {
	case ref.Pinned():
	case ref.Exempt != "" && ref.Kind != model.Image && ref.Release():
		in.State, in.Excuse = engine.InputVersionOnly, ref.Exempt
	case ref.Exempt != "": // nothing is fetched, or a file that cannot be read is counted in its place
		return
	case ref.Unresolved != "":
		in.State = engine.InputUnknown
	default:
		in.State = engine.InputFloating
	}
	s.Tally(in)
}

func tallyInstall(s *engine.Snapshot, install *model.Install) {
	in := engine.Input{Span: install.Command.Span, Name: install.Subject, State: verdictState(install.Verdict), Kind: "install"}
	if install.Hashless != "" {
		in.State = engine.InputVersionOnly
	}
	if install.Ecosystem != model.System {
		s.Tally(in)
	}
}

func tallyDownload(s *engine.Snapshot, d *model.Download) {
	in := engine.Input{Span: d.Command.Span, Name: d.URL.Value, State: verdictState(d.Verdict), Kind: "download"}
	if d.By == model.ByVersion && d.Verdict == model.Fixed {
		in.State, in.Excuse = engine.InputVersionOnly, "its tool takes no hash for it"
	}
	s.Tally(in)
}

func verdictState(verdict model.Verdict) engine.InputState {
	switch verdict {
	case model.Fixed:
		return engine.InputPinned
	case model.Unknowable:
		return engine.InputUnknown
	}
	return engine.InputFloating
}
