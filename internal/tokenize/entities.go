package tokenize

import (
	"html"
	"strings"
)

// DecodeEntities replaces HTML entities, such as &amp; and &#39;, once. Only
// those closed by a semicolon count: html.UnescapeString alone would turn the
// "&copy=1" of a link into "©=1".
func DecodeEntities(text string) string {
	before, after, found := strings.Cut(text, "&")
	if !found {
		return text
	}
	var decoded strings.Builder
	decoded.Grow(len(text))
	for ; found; before, after, found = strings.Cut(after, "&") {
		decoded.WriteString(before)
		end := skipWhile(after, 0, func(c byte) bool { return isAlphanumeric(c) || c == '#' })
		if byteAt(after, end) == ';' {
			// A result that keeps the semicolon matched a prefix, as in "&notice;".
			if plain := html.UnescapeString("&" + after[:end+1]); plain == ";" || !strings.HasSuffix(plain, ";") {
				decoded.WriteString(plain)
				after = after[end+1:]
				continue
			}
		}
		decoded.WriteByte('&')
	}
	decoded.WriteString(before)
	return decoded.String()
}
