package tokenize

import (
	"html"
	"regexp"
	"strings"
)

// Only entities closed by a semicolon count: html.UnescapeString alone would
// turn the "&copy=1" of a link into "©=1".
var entity = regexp.MustCompile(`&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});`)

// DecodeEntities replaces HTML entities, such as &amp; and &#39;, once.
func DecodeEntities(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity.ReplaceAllStringFunc(text, html.UnescapeString)
}
