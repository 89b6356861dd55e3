package payload

import (
	"errors"
	"strings"
)

var errRoundedID = errors.New("has lost digits, as spreadsheets round long numbers, so such posts get their place as id; export ids as text")

func (r *reading) fillIDs(post *Post) {
	raw, rounded := r.id(), false
	if post.ID, rounded = cleanID(raw, post.Platform); rounded {
		r.warn(post, errRoundedID, "id", raw)
	}
	if !r.rule.refers {
		return
	}
	post.AuthorID = r.reference(fieldAuthorID, post)
	post.ReplyTo, post.QuoteOf = r.reference(fieldReplyTo, post), r.reference(fieldQuoteOf, post)
	post.RetweetOf, post.EditOf = r.reference(fieldRetweetOf, post), r.reference(fieldEditOf, post)
	if post.EditOf == post.ID {
		post.EditOf = "" // the first version heads its own history
	}
	if post.Platform == bluesky && !strings.Contains(post.QuoteOf, "/app.bsky.feed.post/") {
		post.QuoteOf = "" // lists and feeds are embedded as posts are
	}
}

func (r *reading) id() string {
	parts := r.rule.slots[fieldIDParts]
	if len(parts) == 0 {
		return r.text(fieldID)
	}
	address := append(make([]byte, 0, 128), "at:/"...)
	for _, slot := range parts {
		address = append(append(address, '/'), r.found.Get(slot).Text(&r.scratch)...)
	}
	return r.strings.keep(address)
}

func (r *reading) reference(f field, post *Post) string {
	id, _ := cleanID(r.text(f), post.Platform)
	if id == "-1" { // Twitter4J's null
		return ""
	}
	return id
}

// cleanID undoes what tools do to ids. One in exponent form cannot be restored.
func cleanID(id, platform string) (clean string, rounded bool) {
	if id = strings.TrimSpace(id); isMissing(id) {
		return "", false
	}
	head := trimDigits(id)
	if head == "" || len(head) == len(id) {
		return id, false
	}
	digits := id[len(head):]
	switch before, last := head[:len(head)-1], head[len(head)-1]; {
	case last == '.' && isDigits(before) && digits == "0":
		return before, false
	case isMantissa(head):
		return "", true
	case platform == twitter && (last == ':' || last == '/' || head == "x"): // GNIP's prefix, a link, rtweet's guard
		return digits, false
	}
	return id, false
}

// isMantissa recognises the start of 5.70306E+17 and 1e18, but not of a hash such as 12e45.
func isMantissa(s string) bool {
	if len(s) < 3 || s[1] != '.' && s[1] != ',' && s[1]|0x20 != 'e' || s[0]-'1' > 8 {
		return false
	}
	mantissa := strings.TrimSuffix(s, "+")
	return mantissa[len(mantissa)-1]|0x20 == 'e' && len(trimDigits(mantissa[:len(mantissa)-1])) <= 2
}

// isMissing recognises how R, pandas and databases write an empty cell.
func isMissing(s string) bool {
	switch s {
	case "", "NA", "N/A", "n/a", "NaN", "nan", "NaT", "None", "null", "NULL":
		return true
	}
	return false
}

func trimDigits(s string) string {
	for s != "" && s[len(s)-1]-'0' <= 9 {
		s = s[:len(s)-1]
	}
	return s
}

func isDigits(s string) bool { return s != "" && trimDigits(s) == "" }
