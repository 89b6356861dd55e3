package tokenize

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Longer runs of digits are ids, and a float64 would not hold them.
const maxDigits = 15

// startsSignedNumber tells "-5" and ".5" from "2-5", "well.5" and "- 5".
func (d *Doc) startsSignedNumber(at, afterSign int) bool {
	before := byteAt(d.Text, at-1)
	return isDigit(byteAt(d.Text, afterSign)) && (before <= ' ' || before == '(' || before == '$')
}

// scanNumber reads a numeral with the unit glued to it, as two tokens. Digits
// glued to anything else ("4ever"), dates and versions are words.
func (d *Doc) scanNumber(start int) int {
	text := d.Text
	digits := skipWhile(text, start, func(c byte) bool { return !isDigit(c) })
	end := skipWhile(text, digits, isDigit)
	if end == start+1 && wantsEmojiStyle(text, end) {
		return d.scanEmoji(start)
	}
	if code := codeEnd(text, end); code > end {
		return d.emit(Word, start, code)
	}
	if text[start] != '.' {
		end = numeralEnd(text, digits, end)
	}
	if end-digits > maxDigits && countDigits(text[digits:end]) > maxDigits {
		return d.emit(Word, start, wordEnd(text, end-1))
	}

	next, _ := utf8.DecodeRuneInString(text[end:])
	if !isWordRune(next) || next >= firstUnspacedScript || next == 'º' {
		return d.emit(Number, start, end)
	}
	suffix := skipWhile(text, end, isLetter)
	after, _ := utf8.DecodeRuneInString(text[suffix:])
	if isGluedUnit(text[start:end], text[end:suffix], isWordRune(after)) {
		d.emit(Number, start, end)
		return d.emit(Word, end, suffix)
	}
	return d.emit(Word, start, wordEnd(text, end-1))
}

// Chinese and Japanese write no space after a number.
const firstUnspacedScript = 0x2e80

// codeEnd reads three or more groups of digits with one separator, such as
// 2024-01-02 or 1.2.3. at is the end of the first group.
func codeEnd(text string, at int) int {
	separator, end, groups := byteAt(text, at), at, 1
	for isOneOf(separator, "-/.") && byteAt(text, end) == separator && isDigit(byteAt(text, end+1)) {
		end = skipWhile(text, end+1, isDigit)
		groups++
	}
	if groups < 3 {
		return at
	}
	return end
}

// numeralEnd extends the digits text[start:end] over thousands, decimals and
// a clock's minutes.
func numeralEnd(text string, start, end int) int {
	group := func(separator byte, at int) int {
		if byteAt(text, at) != separator {
			return 0
		}
		return skipWhile(text, at+1, isDigit) - at - 1
	}
	lead := end - start
	if lead <= 2 && group(':', end) == 2 && text[end+1] < '6' {
		if end += len(":30"); group(':', end) == 2 {
			end += len(":59")
		}
		return end
	}
	// India writes 1,00,000.
	for lead <= 3 && (group(',', end) == 3 || group(',', end) == 2 && group(',', end+3) == 3) {
		end += 1 + group(',', end)
	}
	if n := group('.', end); n > 0 {
		return end + 1 + n
	}
	// A decimal comma, unless it is a list such as 1,2,3.
	if n := group(',', end); n > 0 && n < 3 && end == start+lead && group(',', end+1+n) == 0 && byteAt(text, start-1) != ',' {
		return end + 1 + n
	}
	return end
}

func countDigits(numeral string) (count int) {
	for i := range len(numeral) {
		if isDigit(numeral[i]) {
			count++
		}
	}
	return count
}

// numeralValue reads what scanNumber accepted. "4:30" gives 4.5.
func numeralValue(numeral string) float64 {
	if hours, rest, isClock := strings.Cut(numeral, ":"); isClock {
		return numeralValue(hours) + numeralValue(rest[:2])/60
	}
	if unsigned, negative := strings.CutPrefix(numeral, "−"); negative {
		return -numeralValue(unsigned)
	}
	if comma := strings.LastIndexByte(numeral, ','); comma >= 0 {
		replacement := ""
		if len(numeral)-comma <= len(",50") {
			replacement = "."
		}
		numeral = strings.ReplaceAll(numeral, ",", replacement)
	}
	value, _ := strconv.ParseFloat(numeral, 64) // the scanner has checked it
	return value
}
