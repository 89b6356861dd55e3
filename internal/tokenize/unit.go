package tokenize

import "strings"

// Units that the parser treats specially. unitSpellings has the rest.
const (
	UnitMoney   = "money"
	UnitClock   = "clock" // hours since midnight
	UnitPercent = "percent"
	UnitDegree  = "degree"
	UnitOrdinal = "ordinal"
)

// unitSpellings maps each normalised unit to the words that spell it. A
// spelling that starts with "+" counts only when glued to its number.
var unitSpellings = map[string]string{
	"millisecond": "ms millisecond milliseconds",
	"second":      "sec secs second seconds",
	"minute":      "min mins minute minutes minuts",
	"hour":        "h hr hrs hour hours",
	"day":         "day days night nights",
	"week":        "wk wks week weeks",
	"month":       "mth mths month months +mo mos",
	"year":        "yr yrs year years +yo",
	"decade":      "decade decades",
	"millimetre":  "mm",
	"centimetre":  "cm cms centimeter centimeters centimetre centimetres",
	"metre":       "+m meter meters metre metres",
	"kilometre":   "km kms kilometer kilometers kilometre kilometres",
	"inch":        "+in inch inches",
	"foot":        "ft foot feet",
	"yard":        "yd yds yard yards",
	"mile":        "mi mile miles",
	"gram":        "+g gram grams",
	"kilogram":    "kg kgs kilo kilos kilogram kilograms",
	"ounce":       "oz ounce ounces",
	"pound":       "lb lbs pound pounds",
	"millilitre":  "ml",
	"litre":       "+l liter liters litre litres",
	"gallon":      "gal gallon gallons",
	"mph":         "mph",
	"km/h":        "kph kmh kmph",
	"mpg":         "mpg",
	"kilobyte":    "kb kilobyte kilobytes",
	"megabyte":    "mb megabyte megabytes megs",
	"gigabyte":    "gb gigabyte gigabytes gigs",
	"terabyte":    "tb terabyte terabytes",
	"kbps":        "kbps",
	"mbps":        "mbps mbit",
	"gbps":        "gbps gbit",
	"fps":         "fps",
	"mah":         "+mah",
	"megapixel":   "+mp megapixel megapixels",
	"decibel":     "db decibel decibels",
	"calorie":     "cal cals kcal calorie calories",
	"star":        "star stars",
	"point":       "pt pts point points",
	"page":        "page pages pgs",
	"time":        "+x times",
	"celsius":     "+c celsius centigrade",
	"fahrenheit":  "+f fahrenheit",
	UnitDegree:    "° º deg degree degrees",
	UnitPercent:   "% percent pct",
	UnitMoney:     "+$ +€ +£ dollar dollars buck bucks usd euro euros eur quid gbp rupee rupees +rs inr",
	UnitOrdinal:   "+st +nd +rd +th",
	unitCent:      "¢ cent cents pence",
	unitAM:        "am",
	unitPM:        "pm",
	unitOClock:    "oclock",
}

// These are read as money or as a clock, and never reach a Quantity.
const (
	unitCent   = "cent"
	unitAM     = "am"
	unitPM     = "pm"
	unitOClock = "o'clock"
)

type unitWord struct {
	unit      string
	gluedOnly bool
}

var unitWords = func() map[uint64]unitWord {
	words := map[uint64]unitWord{}
	for unit, spellings := range unitSpellings {
		for spelling := range strings.FieldsSeq(spellings) {
			form, gluedOnly := strings.CutPrefix(spelling, "+")
			words[Hash(form)] = unitWord{unit, gluedOnly}
		}
	}
	return words
}()

// scales multiply the number before them.
var scales = hashKeys(map[string]float64{
	"dozen": 12, "hundred": 100, "k": 1e3, "thousand": 1e3, "grand": 1e3, "lakh": 1e5, "lakhs": 1e5, "million": 1e6, "mil": 1e6,
	"mn": 1e6, "crore": 1e7, "crores": 1e7, "billion": 1e9, "bn": 1e9, "trillion": 1e12,
})

// moneyScales do so only after a currency sign: "$5m" against "5m".
var moneyScales = hashKeys(map[string]float64{"m": 1e6, "b": 1e9})

var (
	currencySigns = NewWordSet("$ £ € ₹ ¥ rs usd inr")
	// fillers may stand between a number and its unit: "2 whole hours".
	fillers = NewWordSet("whole more extra full entire straight short long glorious solid measly business working consecutive freaking fucking bloody damn +")
)

// isGluedUnit says whether letters written straight after numeral are its
// unit. more says that further letters or digits follow them.
func isGluedUnit(numeral, letters string, more bool) bool {
	const longestSpelling = 12
	if len(letters) > longestSpelling {
		return false
	}
	letters = strings.ToLower(letters)
	hash := Hash(letters)
	word, isUnit := unitWords[hash]
	switch {
	case more:
		return word.unit == "hour" || word.unit == "minute" // "1h30m"
	case numeral == "2" && (letters == "day" || letters == "night"):
		return false // today, tonight
	case len(numeral) == 1 && letters == "g":
		return false // a mobile network
	}
	return isUnit || scales[hash] > 0 || moneyScales[hash] > 0
}
