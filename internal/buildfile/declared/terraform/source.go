package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared"
	"github.com/lockcheck/lockcheck/internal/buildfile/lookup"
	"github.com/lockcheck/lockcheck/internal/format"
	"github.com/lockcheck/lockcheck/internal/format/digest"
	"github.com/lockcheck/lockcheck/internal/format/expand"
)

// declaration tells the kinds of source apart. A getter, as in git::URL, decides; otherwise the address does.
func (m module) declaration() declared.Declaration {
	getter, address, forced := m.source.Cut("::")
	if !forced || strings.ContainsAny(getter.Value, "/[") {
		getter, address = model.Text{}, m.source
	}
	host, bare := format.Host(address.Value), format.WithoutQuery(address.Value)
	hasScheme := strings.Contains(bare, "://")
	switch {
	case strings.IndexAny(bare, `./\`) == 0, strings.Index(bare, ":") == 1: // the second is a drive of Windows
		return declared.Declaration{}
	case strings.HasPrefix(bare, expand.Outside) && declared.Parameter(address, "ref").Value == "":
		if m.version.Value != "" {
			return m.fromRegistry()
		}
		return declared.Declaration{URL: address}
	case getter.Value == "hg":
		return repository(address, "rev")
	case getter.Value == "git", strings.HasPrefix(bare, "git@"), declared.Parameter(address, "ref").Value != "",
		!hasScheme && (host == "github.com" || host == "bitbucket.org"):
		return repository(address, "ref")
	case strings.HasPrefix(bare, "oci://"):
		return archive(address, "digest")
	case hasScheme, forced, strings.HasSuffix(host, ".amazonaws.com"), strings.HasSuffix(host, ".googleapis.com"):
		d := archive(address, "checksum")
		// Anything but a plain archive is a bucket, or a page that says where the module is.
		if d.Source = declared.Root(d.URL.Value); forced || !hasScheme || !isArchive(address, d.Source) {
			d.Slot = model.Slot{}
		}
		return d
	case strings.Count(bare, "/") < len("//") && !declared.IsComputed(address): // a registry has NAMESPACE/NAME/SYSTEM
		return declared.Declaration{}
	}
	return m.fromRegistry()
}

func (m module) fromRegistry() declared.Declaration {
	return declared.Declaration{
		By: model.ByVersion, URL: m.source, Revision: m.version, Computed: declared.IsComputed(m.source),
		Help: "set `version` to one release, since .terraform.lock.hcl does not cover modules",
	}
}

func repository(address model.Text, key string) declared.Declaration {
	d := declared.InQuery(model.ByCommit, declared.WithScheme(address), declared.Parameter(address, key), key+"=")
	if host := format.Host(address.Value); key == "ref" && (host == "github.com" || host == "bitbucket.org") {
		d.Source = declared.Project(declared.Root(d.URL.Value))
	} else if key == "ref" {
		d.Source = declared.Root(d.URL.Value)
	}
	if depth := declared.Parameter(address, "depth"); depth.Value != "" {
		d.Help += ", and remove depth=, with which a commit cannot be fetched"
		if !lookup.Literal(depth) || d.Revision.Value == "" {
			d.Source = ""
			return d
		}
		d.Also = []engine.Edit{withoutParameter(depth.Span, "depth")}
	}
	return d
}

// withoutParameter takes one out of a query that has others.
func withoutParameter(value engine.Span, key string) engine.Edit {
	value.Start -= len(key + "=")
	if value.File.Text()[value.Start-1] == '?' {
		value.End += len("&")
	} else {
		value.Start -= len("&")
	}
	return engine.Edit{Span: value}
}

// isArchive reports whether all that a download of root gives is the archive that an address means.
func isArchive(address model.Text, root string) bool {
	_, query, _ := strings.Cut(address.Value, "?")
	for parameter := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		if !strings.HasPrefix(parameter, "archive=") && !strings.HasPrefix(parameter, "checksum=") {
			return false
		}
	}
	return strings.Contains(query, "archive=") || slices.Contains(strings.Fields(".zip .gz .tgz .bz2 .tbz2 .xz .txz .zst"), path.Ext(root))
}

func archive(address model.Text, key string) declared.Declaration {
	d := declared.InQuery(model.ByHash, declared.WithScheme(address), model.Text{}, key+"=sha256:")
	d.Run = true
	switch sum := declared.Parameter(address, key); {
	case sum.Value == "":
	case declared.IsComputed(sum):
		d.Computed = true
	case strings.HasPrefix(sum.Value, "file:"): // a list of hashes that is itself downloaded
		d.Help, d.Slot = "replace it with checksum=sha256:HASH", model.Slot{Pin: sum.Span, PinLead: "sha256:"}
	case model.IsHex(sum.Value):
		algorithm, known := map[int]string{32: "md5", 40: "sha1", 128: "sha512"}[len(sum.Value)]
		if !known {
			algorithm = "sha256"
		}
		d.Hash = digest.Hex(algorithm, sum)
	default:
		d.Hash = digest.Prefixed(sum, ":", "md5", "sha1", "sha256", "sha512")
	}
	if d.Hash != (model.Hash{}) {
		d.URL.Value = strings.TrimRight(strings.Replace(d.URL.Value, key+"="+d.Hash.Span.Text(), "", 1), "?&") // its name, with or without a pin
	}
	return d
}
