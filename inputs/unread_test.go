package inputs_test

import (
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
	"github.com/lockcheck/lockcheck/inputs"
)

// oneFile is a repository with a file that starts with some text, or else fails to open.
type oneFile struct {
	name, text string
	size       int64
	err        error
}

func (f oneFile) List() ([]string, error) { return []string{f.name}, nil }

func (f oneFile) Stat(name string) (engine.Info, error) {
	if name != f.name {
		return engine.Info{}, fs.ErrNotExist
	}
	return engine.Info{Size: f.size}, nil
}

func (f oneFile) Open(string) (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader(f.text + strings.Repeat("\n", int(min(f.size, 1<<20))))), f.err
}

func TestAFileKnownOnlyByContentIsNeverPassedUnread(t *testing.T) {
	const huge = 1 << 30
	denied := &fs.PathError{Op: "open", Path: "/home/someone/file", Err: fs.ErrPermission}
	for _, c := range []struct {
		oneFile
		doubt string
	}{
		{oneFile{name: "pod.yaml", size: 100, err: denied}, "cannot be read: permission denied"},
		{oneFile{name: "bundle.yaml", size: 1 << 20, err: denied}, "cannot be read: permission denied"},
		{oneFile{name: "linked.yml", err: engine.ErrOutside}, "out of the root"},
		{oneFile{name: "sums.ipynb", size: 100, err: denied}, "cannot be read: permission denied"},
		{oneFile{name: "schema.yaml", size: huge, text: "apiVersion: v1\n"}, "limit"},
		{oneFile{name: "data.yaml", size: huge, text: "services: [oak]\n"}, ""},
		{oneFile{name: "dangling.yaml", err: engine.ErrDangling}, ""},
	} {
		s, err := engine.NewSnapshot(c.oneFile, engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		inputs.LoadAll(s)
		switch problems := s.Problems(); {
		case c.doubt == "" && len(problems) == 0:
		case c.doubt == "" || len(problems) != 1 || problems[0].Kind != engine.Doubtful || !strings.Contains(problems[0].Message, c.doubt):
			t.Errorf("%s has the problems %v, want the doubt %q", c.name, problems, c.doubt)
		}
	}
}
