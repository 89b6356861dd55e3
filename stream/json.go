package stream

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"github.com/deadpan/deadpan/stream/internal/jsonscan"
)

func appendString(b []byte, s string) []byte { return jsonscan.AppendString(b, s) }

func appendOptional(b []byte, s string) []byte {
	if s == "" {
		return append(b, "null"...)
	}
	return jsonscan.AppendString(b, s)
}

// appendName appends one of our own constants, which need no escapes.
func appendName[S ~string](b []byte, name S) []byte {
	if name == "" {
		return append(b, "null"...)
	}
	return append(append(append(b, '"'), name...), '"')
}

// appendReal always writes a decimal point, or Elasticsearch would map the
// field as an integer. Scores and most quantities have at most six decimals,
// and take a shorter way to the same digits.
func appendReal(b []byte, v float64) []byte {
	if millionths := int64(v*1e6 + 0.5); v >= 0 && v < 1e9 && float64(millionths)/1e6 == v {
		b = strconv.AppendInt(b, millionths/1e6, 10)
		fraction := int(millionths % 1e6)
		b = appendPair(appendPair(appendPair(append(b, '.'), fraction/1e4), fraction/100%100), fraction%100)
		for b[len(b)-1] == '0' && b[len(b)-2] != '.' {
			b = b[:len(b)-1]
		}
		return b
	}
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return append(b, "null"...)
	}
	start := len(b)
	b = strconv.AppendFloat(b, v, 'f', -1, 64)
	if bytes.IndexByte(b[start:], '.') < 0 {
		b = append(b, ".0"...)
	}
	return b
}

func appendPair(b []byte, n int) []byte { return append(b, '0'+byte(n/10), '0'+byte(n%10)) }

// appendTime writes UTC with milliseconds, or null for the zero time.
func appendTime(b []byte, t time.Time) []byte {
	if t.IsZero() {
		return append(b, "null"...)
	}
	b = t.UTC().AppendFormat(append(b, '"'), time.RFC3339) // the one layout with a fast path
	milliseconds := t.Nanosecond() / 1e6
	return append(appendPair(append(b[:len(b)-1], '.', '0'+byte(milliseconds/100)), milliseconds%100), 'Z', '"')
}

func appendList[T any](b []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	b = append(b, '[')
	for i, item := range items {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendItem(b, item)
	}
	return append(b, ']')
}
