package vaibify

import (
	"regexp"
	"sync"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
)

// An Environment is what a rerun needs besides the files: the image and the settings to replay.
// The span of a text that is not recorded is where it belongs.
type Environment struct {
	File *engine.File
	// Newer is the version of the schema, if it is not the one that is understood.
	Newer model.Text
	// Image is "name@sha256:…" or a bare image id, if it is pinned.
	Image model.Text
	// HostMode is where it says that the project runs with no container. It is zero otherwise.
	HostMode engine.Span
	// UnpinnedReason is vaibify's own word on why there is no image.
	UnpinnedReason string
	// Architecture is the platform without "linux/". It is never guessed.
	Architecture model.Text
	// Epoch is SOURCE_DATE_EPOCH, or zero if none is recorded.
	Epoch   int64
	EpochAt engine.Span
	Profile Profile
	// Archive is the deposit of the image, or nil.
	Archive *ImageArchive
	// Lineage is the deposit of an earlier image, or nil.
	Lineage *Deposit
	// Binaries has the SHA-256 of each standalone binary that was captured, by its path.
	Binaries map[string]string

	addresses []model.Text
}

// An ImageArchive records the deposit of an image, saved as a tarball.
type ImageArchive struct {
	// Deposit has the version DOI.
	Deposit
	ConceptDOI  string
	TarballName model.Text
	// TarballSHA256 covers the uploaded file, and the optional StreamSHA256 its uncompressed content.
	// Both start with "sha256:".
	TarballSHA256, StreamSHA256 model.Text
	// TarballBytes is zero unless it is a positive whole number.
	TarballBytes   int64
	TarballBytesAt engine.Span
	Provenance     model.Text
	// Image and Architecture say what was deposited.
	Image, Architecture model.Text
}

var (
	pinnedImage  = pattern(`^([A-Za-z0-9][^\s@]*@)?sha256:[0-9a-f]{64}$`)
	architecture = pattern(`^[a-z0-9]+(/v[0-9]+)?$`)
	doi          = pattern(`^10\.\d{4,9}/[-._;()/:A-Za-z0-9]+$`)
	prefixedHash = pattern(`^sha256:[0-9a-f]{64}$`)
)

// pattern returns a test whose expression is compiled when it is first used.
func pattern(expression string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	return func(text string) bool { return compiled().MatchString(text) }
}

// ImagePinned reports whether the image is named by its content.
func (e *Environment) ImagePinned() bool { return pinnedImage(e.Image.Value) }

// Platform returns the platform that a rerun needs, or "" if no sound architecture is recorded.
func (e *Environment) Platform() string {
	if !architecture(e.Architecture.Value) {
		return ""
	}
	return "linux/" + e.Architecture.Value
}

// Fault says why the record can stand for no image at all, or returns nil.
func (a *ImageArchive) Fault() *engine.Problem {
	switch provenance := a.Provenance.Value; {
	case !doi(a.DOI):
		return engine.Problemf(a.Span, "sVersionDoi is not a DOI")
	case a.DOI == a.ConceptDOI:
		return engine.Problemf(a.Span, "sVersionDoi is the concept DOI, which always leads to the newest deposit")
	case !prefixedHash(a.TarballSHA256.Value):
		return engine.Problemf(a.TarballSHA256.Span, `sTarballSha256 is not "sha256:" and 64 lower-case hex digits`)
	case a.TarballBytes == 0:
		return engine.Problemf(a.TarballBytesAt, "iTarballBytes is not a positive whole number")
	case provenance != "original" && provenance != "verified-equivalent":
		return engine.Problemf(a.Provenance.Span, `sProvenance is neither "original" nor "verified-equivalent"`)
	}
	return nil
}

var environmentParser = &engine.Parser[*Environment]{Parse: parseEnvironment}

func parseEnvironment(r *engine.Reading) (*Environment, error) {
	root, err := object(r)
	if err != nil {
		return nil, err
	}
	container := first(root.Get("dictContainer"), root)
	e := &Environment{
		File: r.File, Image: field(container, "sImageDigest"), UnpinnedReason: container.Get("sUnpinnedReason").Value(),
		Architecture: field(container, "sArchitecture"), EpochAt: field(root, "iSourceDateEpoch").Span,
		Profile:  readProfile(root),
		Binaries: map[string]string{}, addresses: addresses(root),
	}
	if version := field(root, "sSchemaVersion"); version.Value != "" && version.Value != "1" {
		e.Newer = version
	}
	if oldest := root.Get("sImageDigest"); e.Image.Value == "" && given(oldest) {
		e.Image = oldest.Text()
	}
	if mode := root.Get("sMode"); mode.Value() == "host" {
		e.HostMode = mode.Span()
	}
	if epoch, _ := integer(root.Get("iSourceDateEpoch")); epoch > 0 {
		e.Epoch = epoch
	}
	if archive := container.Get("dictImageArchive"); len(archive.Members()) > 0 {
		e.Archive = readArchive(archive)
	}
	if earlier := first(container.Get("dictImageArchiveLineage"), container.Get("dictSupersededImageArchive")); len(earlier.Members()) > 0 {
		e.Lineage = &readArchive(earlier).Deposit
	}
	for _, n := range first(root.Get("dictHostBinaries", "listBinaries"), root.Get("listBinaries")).Items() {
		e.Binaries[n.Get("sBinaryPath").Value()] = n.Get("sSha256").Value()
	}
	return e, nil
}

func readArchive(n *tree.Node) *ImageArchive {
	version := field(n, "sVersionDoi")
	size, _ := integer(n.Get("iTarballBytes"))
	return &ImageArchive{
		Deposit:    Deposit{Span: version.Span, DOI: version.Value, Recorded: n.Get("sZenodoService").Value()},
		ConceptDOI: n.Get("sConceptDoi").Value(), TarballName: field(n, "sTarballName"),
		TarballSHA256: field(n, "sTarballSha256"), StreamSHA256: field(n, "sImageStreamSha256"),
		TarballBytes: max(size, 0), TarballBytesAt: field(n, "iTarballBytes").Span, Provenance: field(n, "sProvenance"),
		Image: field(n, "sImageDigest"), Architecture: field(n, "sArchitecture"),
	}
}
