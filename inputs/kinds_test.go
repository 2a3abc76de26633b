package inputs

import (
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/internal/fetch/unread"
)

func TestUnreadKindsHaveNoReader(t *testing.T) {
	for _, kind := range unread.Kinds() {
		for pattern := range strings.FieldsSeq(kind.Files) {
			if name := strings.ReplaceAll(pattern, "*", "a"); claimed(name) || !unread.Named(name) {
				t.Errorf("%s: a reader claims %s, or the table does not match it", kind.Name, name)
			}
		}
	}
}
