package stage

import (
	"errors"
	"testing"
)

func TestAcceptedSources(t *testing.T) {
	for address, remote := range map[string]string{
		"https://forge.example/lab/beetles.git":    "https://forge.example/lab/beetles.git",
		"https://[2001:db8::1]/beetles/":           "https://[2001:db8::1]/beetles/",
		"ssh://ada@forge.example:2222/lab/beetles": "ssh://forge.example:2222/lab/beetles",
		"git@forge.example:beetles.git":            "forge.example:beetles.git",
	} {
		if source, err := ParseSource(address); err != nil || source.Remote() != remote || source.Name() != "beetles" {
			t.Errorf("%s: %s at %s, %v", address, source.Name(), source.Remote(), err)
		}
	}
}

func TestRefusedSources(t *testing.T) {
	for want, addresses := range map[error][]string{
		errCredentials: {
			"https://ada:hunter2@forge.example/r", "https://hunter2@forge.example/r", "ssh://ada:hunter2@forge.example/r",
			"https://forge.example/r?access%5Ftoken=hunter2", "https://forge.example/r?a=b&+Token+=hunter2", "http://a:hunter2@forge.example/r",
			"https://ada:hun/ter2@forge.example/r", "https://ada:12?ter@forge.example/r",
		},
		errTransport: {
			"http://forge.example/r", "git://forge.example/r", "file:///r", "helper::address", "helper::https://forge.example/r",
			"ssh://-host/r", "https:///r", "ada:hunter2@forge.example:r", "-u@forge.example:r",
		},
		ErrNoSource: {"no/such/directory", ""},
	} {
		for _, address := range addresses {
			if _, err := ParseSource(address); !errors.Is(err, want) {
				t.Errorf("%s: %v", address, err)
			}
		}
	}
}
