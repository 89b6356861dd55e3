package tokenize

import (
	"unicode"
	"unicode/utf8"
)

// Parse replaces d's contents with the tokens and quantities of text, in time
// linear in its length. Entities must be decoded already.
func (d *Doc) Parse(text string) {
	d.Text, d.Tokens, d.Quantities = text, d.Tokens[:0], d.Quantities[:0]
	d.mayHoldNumber = false
	for at := 0; at < len(text); {
		switch c := text[at]; {
		case isLetter(c):
			at = d.scanPlainWords(at)
		case c <= ' ' || c == 0x7f:
			at++
		case isDigit(c):
			at = d.scanNumber(at)
		case c < utf8.RuneSelf:
			at = d.scanSymbol(at, rune(c), 1)
		default:
			at = d.scanNonASCII(at)
		}
	}
	if d.mayHoldNumber {
		d.readQuantities()
	}
}

func (d *Doc) scanNonASCII(at int) int {
	r, size := utf8.DecodeRuneInString(d.Text[at:])
	switch {
	case isPictograph(r):
		return d.scanEmoji(at)
	case isApostrophe(r):
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return d.scanWord(at)
	case unicode.IsSpace(r) || unicode.In(r, unicode.C, unicode.M) && r != utf8.RuneError:
		return at + size
	}
	return d.scanSymbol(at, r, size)
}

// scanSymbol reads whatever starts with r, which is no letter, digit or space.
func (d *Doc) scanSymbol(at int, r rune, size int) int {
	end, kind := at, Punctuation
	switch r {
	case '#', '＃':
		end, kind = d.hashtagEnd(at, at+size), Hashtag
	case '@', '＠':
		end, kind = d.mentionEnd(at, at+size)
	case '<':
		end, kind = placeholderLinkEnd(d.Text, at), Link
	case '-', '−', '.':
		if d.startsSignedNumber(at, at+size) {
			return d.scanNumber(at)
		}
	}
	if end > at {
		return d.emit(kind, at, end)
	}
	if end = emoticonEnd(d.Text, at); end > at {
		return d.emit(Emoticon, at, end)
	}
	if isApostrophe(r) {
		if end = d.joinClitic(at, at+size); end > at {
			return end
		}
	}
	if wantsEmojiStyle(d.Text, at+size) {
		return d.scanEmoji(at)
	}
	return d.emit(Punctuation, at, markRunEnd(d.Text, at+size, r))
}

// markRunEnd extends "!", "?" and "." over their repeats. "! ! !" is one run
// too, so that spacing changes no token.
func markRunEnd(text string, end int, mark rune) int {
	if mark != '!' && mark != '?' && mark != '.' {
		return end
	}
	for next := skipSpaces(text, end); byteAt(text, next) == byte(mark); next = skipSpaces(text, end) {
		end = next + 1
	}
	return end
}

// emit adds a token and returns its end.
func (d *Doc) emit(kind Kind, start, end int) int {
	token := Token{Kind: kind, Start: int32(start), End: int32(end)}
	raw := d.Text[start:end]
	switch {
	case kind == Link:
		token.Hash = linkHash
	case kind == Mention:
		token.Hash = mentionHash
	case kind == Punctuation && len(raw) == 1:
		token.Hash, token.NonASCII = markHashes[raw[0]], raw[0] >= utf8.RuneSelf
	default:
		d.form = appendForm(d.form[:0], kind, raw)
		token.Hash, token.NonASCII = Hash(d.form), !isASCII(d.form)
		if kind == Word || kind == Hashtag {
			token.Case = letterCase(raw)
		}
	}
	d.mayHoldNumber = d.mayHoldNumber || kind == Number || mayBeNumberWord(token.Hash)
	d.Tokens = append(d.Tokens, token)
	return end
}
