package stream

import (
	"bytes"
	"strconv"

	"github.com/go-faster/jx"
)

func appendString(b []byte, s string) []byte {
	w := jx.Writer{Buf: b}
	w.Str(s)
	return w.Buf
}

func appendOptional(b []byte, s string) []byte {
	if s == "" {
		return append(b, "null"...)
	}
	return appendString(b, s)
}

// appendReal always writes a decimal point, or Elasticsearch would map the
// field as an integer.
func appendReal(b []byte, v float64) []byte {
	start := len(b)
	b = strconv.AppendFloat(b, v, 'f', -1, 64)
	if bytes.IndexByte(b[start:], '.') < 0 {
		b = append(b, ".0"...)
	}
	return b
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
