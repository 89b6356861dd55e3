package tokenize

import "strings"

var numberWords = hashKeys(map[string]float64{
	"zero": 0, "half": 0.5, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
	"eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16, "seventeen": 17, "eighteen": 18,
	"nineteen": 19, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
	"hundred": 100, "thousand": 1000,
})

// numberWordFilter lets the scanner rule out nearly every word without a map.
var numberWordFilter = NewFilter(numberWords)

func mayBeNumberWord(hash uint64) bool { return numberWordFilter.MayHold(hash) }

var (
	hashAnd, hashHalf, hashHyphen = Hash("and"), Hash("half"), Hash("-")
	articles                      = NewWordSet("a an")
	notPlurals                    = NewWordSet("is was has as his this its us yes does thats whats lets gets says goes always sometimes perhaps plus unless less guys")
)

// spelledNumber reads "three", "twenty-five" or the "half an" of "half an
// hour" at token i. next is i where there is none.
func (d *Doc) spelledNumber(i int) (value float64, next int) {
	if token := d.Tokens[i]; token.Kind != Word || !mayBeNumberWord(token.Hash) {
		return 0, i
	}
	value, ok := numberWords[d.HashAt(i)]
	switch {
	case !ok, value == 0.5 && !articles[d.HashAt(i+1)]:
		return 0, i
	case value == 0.5:
		return value, i + 2
	}
	next = i + 1
	if value >= 20 && value < 100 {
		ones := next
		if d.HashAt(ones) == hashHyphen {
			ones++
		}
		if digit := numberWords[d.HashAt(ones)]; digit >= 1 && digit < 10 {
			return value + digit, ones + 1
		}
	}
	return value, next
}

// isPlural guesses whether token i is a thing that can be counted.
func (d *Doc) isPlural(i int) bool {
	if i >= len(d.Tokens) || d.Tokens[i].Kind != Word || notPlurals[d.Tokens[i].Hash] {
		return false
	}
	word := d.Raw(i)
	return len(word) > 2 && word[len(word)-1]|0x20 == 's' && isLetter(word[len(word)-2]) && word[len(word)-2]|0x20 != 's' ||
		strings.EqualFold(word, "people")
}
