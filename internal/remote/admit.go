package remote

import (
	"context"
	"net/url"
)

// Admit judges a host, with or without a port, to which another program is about to connect.
func (c *Client) Admit(ctx context.Context, host string) error {
	_, err := c.admit(ctx, &url.URL{Scheme: "https", Host: host})
	return err
}
