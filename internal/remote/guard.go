package remote

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// proxiedLookup is how long the look-up of a name may take if a proxy, which needs none, will be asked for it.
const proxiedLookup = 2 * time.Second

func private(u *url.URL) error {
	if u.Scheme == "file" {
		return withheld(u.Path + " is on this machine or a private network; pass --allow-private-hosts if you trust the repository")
	}
	return withheld(fmt.Sprintf("%s is on this machine or a private network; pass --allow-host %s if you trust it, or --allow-private-hosts for all",
		u.Hostname(), u.Host))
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
type guard struct {
	all     bool
	hosts   []Host
	lookup  func(ctx context.Context, network, name string) ([]netip.Addr, error)
	lookups sync.Map // question → func() ([]netip.Addr, error)
}

func newGuard(options Options) *guard {
	return &guard{all: options.AllowPrivateHosts, hosts: options.AllowHosts, lookup: net.DefaultResolver.LookupNetIP}
}

func portOf(u *url.URL) string {
	return cmp.Or(u.Port(), map[string]string{"https": "443", "http": "80", "ssh": "22", "git": "9418"}[u.Scheme])
}

// trusts reports whether the user has allowed a name or an address.
func (g *guard) trusts(name, port string) bool {
	return g.all || slices.ContainsFunc(g.hosts, func(h Host) bool { return h.is(name, port) })
}

// check judges an address to which a target's name leads.
func (g *guard) check(target *url.URL, addr netip.Addr) error {
	if port := portOf(target); isPublic(addr) || g.trusts(target.Hostname(), port) || g.trusts(addr.String(), port) {
		return nil
	}
	return private(target)
}

// dial judges the address that is really dialled, so that no answer of a name server can differ from the one checked.
func (g *guard) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		dialled, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return g.check(&url.URL{Host: hostPort}, dialled.Addr())
	}}
	return dialer.DialContext(ctx, network, hostPort)
}

// admit judges a target that a proxy or another program will connect to, and returns the addresses that it checked.
// Behind a proxy there may be no name server, so there a name that is plainly one of the internet passes without any.
func (g *guard) admit(ctx context.Context, target *url.URL, proxied bool) ([]netip.Addr, error) {
	name := target.Hostname()
	switch {
	case g.trusts(name, portOf(target)):
		return nil, nil
	case target.Scheme == "file":
		return nil, private(target)
	}
	addrs, err := g.resolve(ctx, name, proxied)
	switch {
	case err != nil && proxied && isInternetName(name):
		return nil, nil
	case err != nil && proxied:
		return nil, private(target)
	}
	for _, addr := range addrs {
		err = cmp.Or(err, g.check(target, addr))
	}
	return addrs, err
}

func (g *guard) resolve(ctx context.Context, name string, proxied bool) ([]netip.Addr, error) {
	if !proxied {
		return g.lookup(ctx, "ip", name)
	}
	return once(&g.lookups, question{"addresses", name}, func() ([]netip.Addr, error) {
		// The answer is kept for others, so it must not depend on whether this caller still wants it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), proxiedLookup)
		defer cancel()
		return g.lookup(ctx, "ip", name)
	})
}

// isInternetName leaves out private domains, and the odd ways of writing an address, such as 0x7f.1.
func isInternetName(host string) bool {
	labels := strings.Split(strings.ToLower(strings.TrimSuffix(host, ".")), ".")
	top := labels[len(labels)-1]
	return len(labels) > 1 && top >= "a" && !slices.Contains([]string{"localhost", "local", "internal", "localdomain", "arpa"}, top)
}

// Admit judges a host, with or without a port, to which another program is about to connect.
func (c *Client) Admit(ctx context.Context, host string) error {
	target := &url.URL{Scheme: "https", Host: host}
	_, err := c.guard.admit(ctx, target, isProxied(target))
	return err
}
