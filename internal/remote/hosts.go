package remote

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

// A Host is a name or an address, at one port or at any.
type Host struct{ name, port string }

// ParseHost reads NAME, ADDRESS, or either with :PORT.
func ParseHost(text string) (Host, error) {
	name, port, err := net.SplitHostPort(text)
	if err != nil {
		name = strings.TrimSuffix(strings.TrimPrefix(text, "["), "]")
	} else if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		name = ""
	}
	foreign := func(c rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789-_.", c) }
	name = canonicalName(name)
	if _, err := netip.ParseAddr(name); err != nil && (name == "" || strings.ContainsFunc(name, foreign)) {
		return Host{}, fmt.Errorf("%q is not a host; write it as registry.example, registry.example:5000 or 10.0.0.5", text)
	}
	return Host{name, port}, nil
}

func canonicalName(name string) string {
	if addr, err := netip.ParseAddr(name); err == nil {
		return addr.Unmap().String()
	}
	return strings.ToLower(strings.TrimSuffix(name, "."))
}

func (h Host) is(name, port string) bool {
	return h.name == canonicalName(name) && (h.port == "" || h.port == port)
}
