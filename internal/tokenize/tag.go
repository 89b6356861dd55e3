package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// hashtagEnd follows Twitter's rules, but also reads "#one#two" as two tags.
// The sign is text[at:body]. It returns at where that opens no hashtag.
func (d *Doc) hashtagEnd(at, body int) int {
	text := d.Text
	chained := len(d.Tokens) > 0 && d.Tokens[len(d.Tokens)-1].Kind == Hashtag && int(d.Tokens[len(d.Tokens)-1].End) == at
	if before, _ := utf8.DecodeLastRuneInString(text[:at]); !chained && (before == '&' || isWordRune(before)) {
		return at
	}
	end, hasLetter := body, false
	for end < len(text) {
		r, size := utf8.DecodeRuneInString(text[end:])
		if !isWordRune(r) && (r < utf8.RuneSelf || !strings.ContainsRune(hashtagJoiners, r)) {
			break
		}
		hasLetter = hasLetter || unicode.IsLetter(r)
		end += size
	}
	if !hasLetter || strings.HasPrefix(text[end:], "://") {
		return at
	}
	return end
}

// Marks that some scripts write inside a word.
const hashtagJoiners = "\ua67e\u05be\u05f3\u05f4\uff5e\u301c\u309b\u309c\u30a0\u30fb\u3003\u0f0b\u0f0c\u00b7"

// mentionEnd follows Twitter's rules and adds Bluesky's own handles. Mastodon's
// "@name@server" is no mention by those rules, so it is kept whole as a link.
func (d *Doc) mentionEnd(at, name int) (int, Kind) {
	text := d.Text
	before := byteAt(text, at-1)
	afterRetweetMark := at >= 2 && strings.EqualFold(text[at-2:at], "rt") && !isAlphanumeric(byteAt(text, at-3))
	if (isAlphanumeric(before) || isOneOf(before, "_!#$%&*@")) && !afterRetweetMark {
		return at, Mention
	}
	end := skipWhile(text, name, func(c byte) bool { return isAlphanumeric(c) || c == '_' })
	if end == name {
		return at, Mention
	}
	handle := skipWhile(text, end, isHostByte)
	if host := strings.TrimRight(text[end:handle], ".-"); strings.HasSuffix(host, ".bsky.social") {
		return end + len(host), Mention
	}
	next, _ := utf8.DecodeRuneInString(text[end:])
	if next == '@' {
		if host := strings.TrimRight(text[end+1:skipWhile(text, end+1, isHostByte)], ".-"); strings.Contains(host, ".") {
			return end + 1 + len(host), Link
		}
	}
	if next == '@' || next >= utf8.RuneSelf && unicode.Is(unicode.Latin, next) || strings.HasPrefix(text[end:], "://") {
		return at, Mention
	}
	return end, Mention
}

func isHostByte(c byte) bool { return isAlphanumeric(c) || c == '-' || c == '.' }
