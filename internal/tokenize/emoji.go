package tokenize

import (
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// isPictograph covers the blocks whose symbols are emoji by default. Others
// become emoji through wantsEmojiStyle.
func isPictograph(r rune) bool {
	return r >= 0x1f000 && r <= 0x1faff || r >= 0x2600 && r <= 0x27bf || r >= 0x231a && r <= 0x23ff || r >= 0x2b05 && r <= 0x2b55
}

func isSkinTone(r rune) bool { return r >= 0x1f3fb && r <= 0x1f3ff }

func wantsEmojiStyle(text string, at int) bool {
	return strings.HasPrefix(text[at:], string(emojiStyle)) || strings.HasPrefix(text[at:], string(keycap))
}

func (d *Doc) scanEmoji(at int) int {
	clusters := graphemes.FromString(d.Text[at:])
	clusters.Next()
	return d.emit(Emoji, at, at+len(clusters.Value()))
}

// emoticonEnd returns at where no emoticon starts there.
func emoticonEnd(text string, at int) int {
	end := at
	switch eye := text[at]; eye {
	case '<':
		if heart := at + len("<"); byteAt(text, heart) == '3' || strings.HasPrefix(text[heart:], "/3") {
			end = skipWhile(text, heart+1, func(c byte) bool { return c == '3' })
		}
		if isOneOf(byteAt(text, end), ".,:") && isDigit(byteAt(text, end+1)) {
			return at // "<3.5"
		}
	case ':', ';', '=':
		end = sidewaysFaceEnd(text, at)
	case '(', ')':
		if byteAt(text, at-1) <= ' ' && isOneOf(byteAt(text, at+1), ":;") && byteAt(text, at+2) <= ' ' {
			end = at + len("(:")
		}
	}
	if end == at {
		end = uprightFaceEnd(text, at)
	}
	if end > at && isAlphanumeric(text[end-1]) && isAlphanumeric(byteAt(text, end)) {
		return at // ":Dave", "<30"
	}
	return end
}

// sidewaysFaceEnd reads ":)", ";-P" and ":'(((".
func sidewaysFaceEnd(text string, at int) int {
	end := at + 1
	if isOneOf(byteAt(text, end), "-'^") {
		end++
	}
	mouth := byteAt(text, end)
	switch {
	case isOneOf(mouth, ")(][DPp"):
	case isOneOf(mouth, "/\\|*$@OoSsL3") && byteAt(text, end+1) != ':' && !isAlphanumeric(byteAt(text, end+1)):
		if mouth == '3' && (text[at] != ':' || byteAt(text, at-1) > ' ') {
			return at // "score:3"
		}
	default:
		return at
	}
	return skipWhile(text, end, func(c byte) bool { return c == mouth })
}

// uprightFaceEnd reads "-_-", ">.<" and "^^".
func uprightFaceEnd(text string, at int) int {
	const eyes = "-^><;*@=."
	left, mouth := text[at], byteAt(text, at+1)
	if left == '^' && mouth == '^' {
		return at + len("^^")
	}
	if mouth != '_' && (mouth != '.' || left == '.') || !isOneOf(left, eyes) {
		return at
	}
	end := at + 2
	if mouth == '_' {
		end = skipWhile(text, end, func(c byte) bool { return c == '_' })
	}
	if right := byteAt(text, end); right == left || left == '>' && right == '<' {
		return end + 1
	}
	return at
}
