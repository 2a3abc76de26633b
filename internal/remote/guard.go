package remote

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
)

func private(place string) error {
	return withheld(place + " is on this machine or a private network; pass --allow-private-hosts if you trust the repository")
}

// isPublic reports whether an address lies on the internet.
func isPublic(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	within := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(addr) }
	switch b := addr.As16(); {
	case within("64:ff9b::/96"): // these two carry an IPv4 address
		return isPublic(netip.AddrFrom4([4]byte(b[12:])))
	case within("2002::/16"):
		return isPublic(netip.AddrFrom4([4]byte(b[2:6])))
	}
	reserved := []string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "240.0.0.0/4", "::/96", "64:ff9b:1::/48", "fec0::/10"}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() && !slices.ContainsFunc(reserved, within)
}

// A guard keeps connections away from addresses that are not allowed.
type guard struct{ allowed func(netip.Addr) bool }

func (g guard) check(addr netip.Addr) error {
	if !g.allowed(addr) {
		return private(addr.String())
	}
	return nil
}

// control judges the address that is really dialled, so that no answer of a name server can differ from the one checked.
func (g guard) control(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return g.check(target.Addr())
}

// resolve judges a host that a proxy or another program will connect to. Behind a proxy there may
// be no name server, so there a name that is plainly one of the internet passes without addresses.
func (g guard) resolve(ctx context.Context, host string, proxied bool) ([]netip.Addr, error) {
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil && proxied && isInternetName(host) {
		return nil, nil
	}
	for _, addr := range addrs {
		err = cmp.Or(err, g.check(addr.Unmap()))
	}
	return addrs, err
}

// isInternetName leaves out private domains, and the odd ways of writing an address, such as 0x7f.1.
func isInternetName(host string) bool {
	labels := strings.Split(strings.ToLower(strings.TrimSuffix(host, ".")), ".")
	top := labels[len(labels)-1]
	return len(labels) > 1 && top >= "a" && !slices.Contains([]string{"localhost", "local", "internal", "localdomain", "arpa"}, top)
}

// Admit judges a host, with or without a port, to which another program is about to connect.
func (c *Client) Admit(ctx context.Context, host string) error {
	_, err := c.admit(ctx, &url.URL{Scheme: "https", Host: host})
	return err
}

func (c *Client) admit(ctx context.Context, target *url.URL) ([]netip.Addr, error) {
	switch {
	case c.options.AllowPrivateHosts:
		return nil, nil
	case target.Scheme == "file":
		return nil, private(target.Path)
	}
	return c.guard.resolve(ctx, target.Hostname(), isHTTP(target) && isProxied(target))
}
