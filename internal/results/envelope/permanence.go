package envelope

import (
	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/internal/results/vaibify"
)

// DepositCovers checks that the deposit record, if there is one, is for the pinned image.
func (s Subject) DepositCovers() []engine.Finding {
	e := s.Environment
	if e == nil || e.Archive == nil {
		return nil
	}
	var f findings
	switch a, fault := e.Archive, e.Archive.Fault(); {
	case fault != nil:
		f.fail(fault.Span, "deposit", "the deposit record archives no image: %s", fault.Message).help(s.depositImage())
	case e.Image.Value == "" || e.Architecture.Value == "":
		f.doubt(a.Span, "deposit", "the environment lacks an image or its architecture, so the deposit is compared with nothing").help(s.recapture())
	case (!e.ImagePinned() || e.Platform() == "") && s.Reported("environment-pinned"):
	case a.Image.Value != e.Image.Value:
		f.fail(a.Image.Span, "deposit", "the deposit holds another image than the pinned one").help(s.depositImage())
		f[0].Related = []engine.Note{{Span: e.Image.Span, Message: "the pin"}}
	case a.Architecture.Value != e.Architecture.Value:
		f.fail(a.Architecture.Span, "deposit", "the deposit is for the architecture %q, and the pin for %q", a.Architecture.Value, e.Architecture.Value).
			help(s.depositImage())
	}
	return f
}

// ImageDeposited checks that there is a deposit record. A registry is no archive.
func (s Subject) ImageDeposited() []engine.Finding {
	var f findings
	if e := s.Environment; e != nil && e.Archive == nil {
		f.fail(e.Image.Span, "deposit", "the image is not archived: there is no deposit record").help(s.depositImage())
	}
	return f
}

// ArchivesPermanent checks that neither the image nor the project is known to be in Zenodo's sandbox.
func (s Subject) ArchivesPermanent() []engine.Finding {
	inSandbox := engine.Error
	if s.Claimed == Attested { // which a rehearsal in the sandbox must be able to reach
		inSandbox = engine.Warning
	}
	var f findings
	judge := func(what string, d vaibify.Deposit) {
		switch d.Service() {
		case vaibify.Zenodo:
		case vaibify.Sandbox:
			f.add(inSandbox, d.Span, what, "the %s is deposited in Zenodo's sandbox, which keeps nothing for good", what).
				help(s.advice("deposit it again, without --sandbox", "deposit it on Zenodo itself, from vaibify"))
		default:
			f.doubt(d.Span, what, "the deposit of the %s is on no service that lockcheck knows, so it may not be permanent", what).
				help(s.advice("deposit it on Zenodo, with `lockcheck envelope deposit`", "deposit it on Zenodo, from vaibify"))
		}
	}
	if e := s.Environment; e != nil && e.Archive != nil && e.Archive.Fault() == nil {
		judge("image", e.Archive.Deposit)
	}
	// The receipt is written after each deposit, so it is newer than any key of the project.
	if s.Receipt != nil && s.Receipt.Archive.Recorded != "" {
		judge("project", s.Receipt.Archive)
	} else if primary := s.primaryDeposit(); primary != nil && (primary.DOI != "" || primary.Recorded != "") {
		judge("project", *primary)
	}
	return f
}

// primaryDeposit returns the project's own deposit, or nil if the clone does not name it.
func (s Subject) primaryDeposit() *vaibify.Deposit {
	switch {
	case s.Receipt != nil && s.Receipt.Remotes.Primary != nil:
		return s.Receipt.Remotes.Primary
	case s.loads():
		return s.Project.Remotes.Primary
	}
	return nil
}
