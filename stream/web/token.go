package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	_ "embed" // the sign-in page
	"encoding/hex"
	"net/http"
	"strings"
)

//go:embed signin.html
var signInPage string

// token admits programs by a bearer header, and browsers by a cookie that they
// get from the sign-in form.
type token struct{ secret, cookie string }

func newToken(secret string) *token {
	// The cookie is derived, since browsers send it to every port of the host.
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte("deadpan session"))
	return &token{secret: secret, cookie: hex.EncodeToString(mac.Sum(nil))}
}

// cookieName differs by port, so that two dashboards on one host keep a cookie each.
func cookieName(r *http.Request) string {
	sum := sha256.Sum256([]byte(r.Host))
	return "deadpan_" + hex.EncodeToString(sum[:4])
}

func (t *token) presentIn(r *http.Request) bool {
	if scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return sameSecret(given, t.secret)
	}
	cookie, err := r.Cookie(cookieName(r))
	return err == nil && sameSecret(cookie.Value, t.cookie)
}

// sameSecret compares hashes, so that its time shows neither content nor length.
func sameSecret(given, want string) bool {
	a, b := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(want))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1
}

// challenge answers a request that lacks the token.
func (t *token) challenge(w http.ResponseWriter, r *http.Request) {
	problem := ""
	if r.URL.Path == "/" && r.Method == http.MethodPost {
		r.Body = http.MaxBytesReader(w, r.Body, 8<<10)
		if sameSecret(r.PostFormValue("token"), t.secret) {
			t.signIn(w, r)
			return
		}
		problem = "That is not the token."
	}
	w.Header().Set("WWW-Authenticate", `Bearer realm="deadpan"`)
	if r.URL.Path != "/" {
		Errorf(w, http.StatusUnauthorized, `the token is missing or wrong; send it as "Authorization: Bearer TOKEN"`)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'")
	w.WriteHeader(http.StatusUnauthorized)
	_, _ = w.Write([]byte(strings.Replace(signInPage, "<!--problem-->", problem, 1)))
}

func (t *token) signIn(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: t.cookie, MaxAge: 30 * 24 * 60 * 60,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: r.Header.Get("X-Forwarded-Proto") == "https",
	})
	// A relative address keeps a proxy's path prefix, and the query keeps the filter.
	w.Header().Set("Location", strings.TrimSuffix("./?"+r.URL.RawQuery, "?"))
	w.WriteHeader(http.StatusSeeOther)
}
