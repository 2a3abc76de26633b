package pnpm

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/engine/model"
	"github.com/lockcheck/lockcheck/internal/format/tree"
	"github.com/lockcheck/lockcheck/internal/locks"
	"github.com/lockcheck/lockcheck/internal/locks/js"
)

const extensionsKey = "packageExtensions"

// readExtensions finds the package extensions, if the lock was made with any.
func (d *drift) readExtensions() {
	if d.root.Get(extensionsKey+"Checksum") != nil {
		d.extensions = js.ReadExtensions(cmp.Or(d.workspace.Get(extensionsKey), d.manifest.Setting("pnpm", extensionsKey)))
	}
}

func (d *drift) stampExtensions() {
	recorded := d.root.Get(extensionsKey + "Checksum").Value()
	d.stampField(extensionsKey, model.Text{Value: recorded}, func(nodes ...*tree.Node) string {
		switch extensions := cmp.Or(nodes...); {
		case len(extensions.Members()) == 0:
			return ""
		case recorded != "" && !strings.HasPrefix(recorded, "sha256-"): // pnpm 9 and before used MD5
			return recorded
		default:
			var text strings.Builder
			serialize(&text, extensions)
			return checksum(text.String())
		}
	})
}

func checksum(content string) string {
	return "sha256-" + base64.StdEncoding.EncodeToString(sum(content))
}

// serialize writes package extensions as the library object-hash does. They hold no lists, and only ASCII.
func serialize(text *strings.Builder, node *tree.Node) {
	switch node.Kind() {
	case tree.Map:
		fmt.Fprintf(text, "object:%d:", len(node.Members()))
		for _, member := range js.SortedMembers(node) {
			fmt.Fprintf(text, "string:%d:%s:", len(member.Key().Value), member.Key().Value)
			serialize(text, member)
			text.WriteByte(',')
		}
	case tree.Null:
		text.WriteString("Null")
	case tree.Bool:
		fmt.Fprintf(text, "bool:%t", node.True())
	case tree.Number:
		text.WriteString("number:" + node.Value())
	default:
		fmt.Fprintf(text, "string:%d:%s", len(node.Value()), node.Value())
	}
}

// pnpmfile returns the file of hooks that pnpm runs unless it is told otherwise, or nil.
func (d *drift) pnpmfile() *engine.File {
	return cmp.Or(d.s.Beside(d.lock.File, ".pnpmfile.mjs"), d.s.Beside(d.lock.File, ".pnpmfile.cjs"))
}

// stampHooks compares the checksum of the pnpmfile, which pnpm records if the file exports hooks.
// Settings can name other files, also outside the repository, so a difference is soft.
func (d *drift) stampHooks() {
	npmrc, recorded := js.Npmrc(d.s, d.lock.File.Dir()), d.root.Get("pnpmfileChecksum").Value()
	redirected := cmp.Or(d.workspace.Get("pnpmfile"), d.workspace.Get("ignorePnpmfile"), d.workspace.Get("configDependencies"),
		d.manifest.Setting("pnpm", "configDependencies")) != nil || npmrc.Get("pnpmfile")+npmrc.Get("ignore-pnpmfile") != ""
	if redirected || d.before10() || recorded != "" && len(recorded) != len(checksum("")) || !locks.Met(d.lock.Manifests...) {
		return
	}
	if content, ok := js.Content(d.s, d.pnpmfile()); ok && (recorded != "" || strings.Contains(content, "hooks")) {
		d.lock.Stamps = append(d.lock.Stamps, model.Stamp{
			What: "pnpmfileChecksum", Recorded: model.Text{Value: recorded}, Actual: checksum(content), Source: d.pnpmfile().Whole(), Soft: true,
		})
	}
}
