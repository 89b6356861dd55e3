package magnitude

import "github.com/deadpan/deadpan/internal/tokenize"

// dimension is what a unit measures. Only quantities of one dimension compare.
type dimension uint8

const (
	count dimension = iota
	duration
	length
	mass
	volume
	speed
	dataSize
	bandwidth
	money
	share
	temperature
	clock
	rank
	rating
	frameRate
	charge
	resolution
	loudness
	energy
	economy
	dimensions
)

// linear says that differences matter in this dimension, not ratios.
func (d dimension) linear() bool {
	return d == temperature || d == clock || d == rating || d == loudness
}

// unit converts to its dimension's base: (value + offset) × factor.
type unit struct {
	dimension      dimension
	factor, offset float64
}

func (u unit) toBase(value float64) float64   { return float64((value + u.offset) * u.factor) }
func (u unit) fromBase(value float64) float64 { return value/u.factor - u.offset }

const day = 24 * 3600

var units = map[string]unit{
	"": {count, 1, 0}, "count": {count, 1, 0}, "time": {count, 1, 0}, "page": {count, 1, 0}, "point": {count, 1, 0},

	"millisecond": {duration, 0.001, 0}, "second": {duration, 1, 0}, "minute": {duration, 60, 0}, "hour": {duration, 3600, 0},
	"day": {duration, day, 0}, "week": {duration, 7 * day, 0}, "month": {duration, 30 * day, 0}, "year": {duration, 365 * day, 0},
	"decade": {duration, 3650 * day, 0},

	"millimetre": {length, 0.001, 0}, "centimetre": {length, 0.01, 0}, "metre": {length, 1, 0}, "kilometre": {length, 1000, 0},
	"inch": {length, 0.0254, 0}, "foot": {length, 0.3048, 0}, "yard": {length, 0.9144, 0}, "mile": {length, 1609.344, 0},

	"gram": {mass, 1, 0}, "kilogram": {mass, 1000, 0}, "ounce": {mass, 28.35, 0}, "pound": {mass, 453.6, 0},
	"millilitre": {volume, 1, 0}, "litre": {volume, 1000, 0}, "gallon": {volume, 3785, 0},
	"km/h": {speed, 1, 0}, "mph": {speed, 1.609344, 0},
	"kilobyte": {dataSize, 0.001, 0}, "megabyte": {dataSize, 1, 0}, "gigabyte": {dataSize, 1000, 0}, "terabyte": {dataSize, 1e6, 0},
	"kbps": {bandwidth, 0.001, 0}, "mbps": {bandwidth, 1, 0}, "gbps": {bandwidth, 1000, 0},

	"celsius": {temperature, 1, 0}, "fahrenheit": {temperature, 5.0 / 9, -32}, tokenize.UnitDegree: {temperature, 1, 0},

	tokenize.UnitMoney: {money, 1, 0}, tokenize.UnitPercent: {share, 1, 0}, tokenize.UnitClock: {clock, 1, 0},
	tokenize.UnitOrdinal: {rank, 1, 0}, "star": {rating, 1, 0}, "fps": {frameRate, 1, 0}, "mah": {charge, 1, 0},
	"megapixel": {resolution, 1, 0}, "decibel": {loudness, 1, 0}, "calorie": {energy, 1, 0}, "mpg": {economy, 1, 0},
}
