package lockpolicy

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/lockcheck/lockcheck/engine"
)

func checkFaults(t *testing.T, faults ...Fault) {
	for _, fault := range faults {
		if at := fault.Span; at.File == nil || at.Start > at.End || at.End > len(at.File.Text()) || fault.Help == "" {
			t.Errorf("%q has no place or no help", fault.Message)
		}
	}
}

func FuzzPolicy(f *testing.F) {
	f.Add(stored(f, "lock-policy.toml").Text())
	f.Add("schema = 1\nlock = [{name = 'a', inputs = ['a.in'], output = './a.txt'}]\naudit.surface.all.locks = ['a']\nplatform.x = {}")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := parser.Peek(engine.NewFile("policy.toml", []byte(text)))
		if err != nil {
			return
		}
		if checkFaults(t, p.Faults...); p.Sound() == (len(p.Faults) > 0) {
			t.Errorf("sound: %t, with the faults %v", p.Sound(), p.Faults)
		}
		for _, output := range p.Outputs {
			if !fs.ValidPath(output.Path) {
				t.Errorf("%q would be written", output.Path)
			}
		}
	})
}

func FuzzAccepted(f *testing.F) {
	f.Add(stored(f, "accepted-advisories.toml").Text())
	f.Fuzz(func(t *testing.T, text string) {
		if list, err := AcceptedParser.Peek(engine.NewFile("accepted.toml", []byte(text))); err == nil {
			checkFaults(t, list.Faults...)
		}
	})
}

// A header that can be read says the same once it has been written again.
func FuzzHeader(f *testing.F) {
	f.Add(stored(f, "header.txt").Text())
	f.Add(strings.ReplaceAll(stored(f, "header.txt").Text(), "\n", "\r\n"))
	f.Fuzz(func(t *testing.T, text string) {
		header, fault := ReadHeader(engine.NewFile("lock.txt", []byte(text)))
		if fault != nil {
			checkFaults(t, *fault)
			return
		}
		if again, fault := ReadHeader(engine.NewFile("lock.txt", []byte(header.String()))); fault != nil || again.String() != header.String() {
			t.Errorf("%v, reading:\n%s", fault, header)
		}
	})
}
