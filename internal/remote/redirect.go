package remote

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
)

const maxRedirects = 5

// checkRedirect judges a request that a redirect led to, whichever library follows it.
func checkRedirect(req *http.Request) error {
	redirects := 0
	for at := req; at.Response != nil; at = at.Response.Request {
		from := at.Response.Request.URL
		if redirects++; redirects > maxRedirects {
			return withheld(fmt.Sprintf("%s redirects more than %d times", from.Host, maxRedirects))
		}
		if at.URL.Scheme != "https" && at.URL.Scheme != from.Scheme {
			return refusedRedirect(from, at.URL)
		}
	}
	return nil
}

func refusedRedirect(from, to *url.URL) error {
	return withheld(from.Host + " redirects to " + origin(to) + ", which is not allowed")
}

// do sends a request. If there are origins, a redirect may lead only to those and the request's own.
func do(through http.RoundTripper, req *http.Request, origins []string) (*http.Response, error) {
	client := http.Client{Transport: through, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		next.URL.User = nil
		next.Header.Del("Referer")
		if to := origin(next.URL); len(origins) > 0 && to != origin(req.URL) && !slices.Contains(origins, to) {
			return refusedRedirect(via[len(via)-1].URL, next.URL)
		}
		return nil
	}}
	resp, err := client.Do(req)
	return resp, plain(err)
}
