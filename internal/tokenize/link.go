package tokenize

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// schemeStart finds the "http" or "https" that closes text[start:end] and
// opens a link, even one cut off by an ellipsis. It returns -1 for none.
func schemeStart(text string, start, end int) int {
	if !strings.HasPrefix(text[end:], ":/") && !strings.HasPrefix(strings.TrimPrefix(text[end:], ":"), "…") {
		return -1
	}
	for _, scheme := range [...]string{"https", "http"} {
		if at := end - len(scheme); at >= start && strings.EqualFold(text[at:end], scheme) {
			return at
		}
	}
	return -1
}

// bareHostEnd recognises "www.example.de", "example.com" and "bit.ly/x", and
// not "fine.thanks". It returns start for none.
func bareHostEnd(text string, start int) int {
	const longest = 80
	window := text[:min(len(text), start+longest)]
	end, lastLabel := start, start
	for {
		end = skipWhile(window, end, func(c byte) bool { return isAlphanumeric(c) || c == '-' })
		if byteAt(window, end) != '.' || !isAlphanumeric(byteAt(window, end+1)) {
			break
		}
		end++
		lastLabel = end
	}
	top := window[lastLabel:end]
	if lastLabel == start || len(top) < 2 || skipWhile(top, 0, isLetter) < len(top) {
		return start
	}
	switch {
	case hasPrefixFold(text[start:], "www."), top == "com", top == "org", top == "net", top == "edu", top == "gov":
		return end
	case byteAt(text, end) == '/' && len(top) <= 6 && top == strings.ToLower(top):
		return end
	}
	return start
}

// linkEnd extends a link known to cover text[start:at]. Punctuation that
// closes it belongs to the sentence.
func linkEnd(text string, start, at int) int {
	// Twitter's short links end with their code, whatever is glued to it.
	if short := at + len("://t.co/"); strings.HasPrefix(text[at:], "://t.co/") {
		if end := skipWhile(text, short, isAlphanumeric); byteAt(text, end) != '?' || !isLetter(byteAt(text, end+1)) {
			return skipEllipsis(text, end, end)
		}
	}
	end, depth, inHost := at, 0, byteAt(text, at) == ':'
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth < 0 || !isLinkRune(r, inHost) {
			break
		}
		// Chinese and Japanese write no space after a link.
		if r >= firstUnspacedScript && inHost && endsInTopLevelDomain(text[start:at]) {
			break
		}
		inHost = inHost && (r != '/' || at-start < len("https://"))
		at += size
		if r >= utf8.RuneSelf || !isOneOf(byte(r), ".,!?:;'(*[]|@") {
			end = at
		}
	}
	return skipEllipsis(text, at, end)
}

// skipEllipsis returns the end of an ellipsis at at, which cut a link short,
// or else end.
func skipEllipsis(text string, at, end int) int {
	if strings.HasPrefix(text[at:], "…") {
		return at + len("…")
	}
	return end
}

func endsInTopLevelDomain(host string) bool {
	tail := host[max(0, len(host)-len(".info")):]
	point := strings.LastIndexByte(tail, '.')
	return point >= 0 && point < len(tail)-2 && isLetter(tail[len(tail)-1])
}

func isLinkRune(r rune, inHost bool) bool {
	if r < utf8.RuneSelf {
		return r > ' ' && !isOneOf(byte(r), "\"<>\\^`{}\x7f")
	}
	return r == '–' && !inHost || unicode.In(r, unicode.Latin, unicode.Cyrillic) || inHost && (isWordRune(r) || r >= 0x2600 && r <= 0x27bf)
}

// placeholderLinkEnd reads the "<URL>" of anonymised corpora.
func placeholderLinkEnd(text string, at int) int {
	const placeholder = "<url>"
	if hasPrefixFold(text[at:], placeholder) {
		return at + len(placeholder)
	}
	return at
}
