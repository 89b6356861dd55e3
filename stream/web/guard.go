package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// guard turns away requests that a hostile page made a browser send, and those
// without the token.
type guard struct {
	next      http.Handler
	token     *token // nil: none is needed
	checkHost bool
	hosts     []string
	origins   http.CrossOriginProtection
}

func newGuard(next http.Handler, options Options, loopback bool) *guard {
	g := &guard{next: next, checkHost: len(options.Hosts) > 0}
	for _, host := range options.Hosts {
		g.hosts = append(g.hosts, hostName(host))
	}
	if options.Token != "" {
		g.token = newToken(options.Token)
	} else if loopback {
		g.checkHost = true
	}
	return g
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	switch {
	case g.checkHost && !g.knowsHost(hostName(r.Host)):
		Errorf(w, http.StatusForbidden, "unknown host %q; if the name is yours, start deadpan with --allow-host", r.Host)
	case g.origins.Check(r) != nil:
		Errorf(w, http.StatusForbidden, "a page on another site may not post here")
	case g.token == nil, r.URL.Path == "/healthz", r.URL.Path == "/readyz", g.token.presentIn(r):
		g.next.ServeHTTP(w, r)
	default:
		g.token.challenge(w, r)
	}
}

// knowsHost defeats DNS rebinding, in which a page points its own name at this
// machine. No page can do that with localhost or a bare address.
func (g *guard) knowsHost(name string) bool {
	_, err := netip.ParseAddr(name)
	return err == nil || name == "" || name == "localhost" || slices.Contains(g.hosts, name)
}

func hostName(hostAndPort string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostAndPort}).Hostname()), ".")
}
