package terraform

import (
	"strings"

	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/buildfile/declared"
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
		return archive(address, "checksum")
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
	if declared.Parameter(address, "depth").Value != "" {
		d.Help += ", and remove depth=, with which a commit cannot be fetched"
	}
	return d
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
