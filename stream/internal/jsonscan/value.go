package jsonscan

import (
	"bytes"
	"iter"
)

// Value is checked JSON with no white space around it. Nil is an absent value.
type Value []byte

// IsString reports whether v is a string.
func (v Value) IsString() bool { return len(v) > 0 && v[0] == '"' }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return len(v) > 0 && v[0] == '{' }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return len(v) > 0 && v[0] == '[' }

// IsNull reports whether v is absent, null, NaN or infinite.
func (v Value) IsNull() bool {
	return len(v) == 0 || v[0]|0x20 == 'n' || v[len(v)-1] == 'y'
}

// IsBlank reports whether v is null or an empty string.
func (v Value) IsBlank() bool { return v.IsNull() || len(v) == 2 && v[0] == '"' }

// Text returns a string's content, a number's or boolean's spelling, and nil
// for any other value. The result may lie in *scratch.
func (v Value) Text(scratch *[]byte) []byte {
	if v.IsString() {
		content := v[1 : len(v)-1]
		if bytes.IndexByte(content, '\\') < 0 {
			return content
		}
		*scratch = appendUnescaped((*scratch)[:0], content)
		return *scratch
	}
	if v.IsNull() || v.IsObject() || v.IsArray() {
		return nil
	}
	return v
}

// Elements yields the elements of an array, and nothing for any other value.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := 0; v.IsArray(); {
			var element Value
			if element, i = v.after(i); element == nil || !yield(element) {
				return
			}
		}
	}
}

// Members yields the quoted keys and the values of an object, and nothing for
// any other value.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		for i := 0; v.IsObject(); {
			var key, value Value
			if key, i = v.after(i); key == nil {
				return
			}
			if value, i = v.after(i); !yield(key, value) {
				return
			}
		}
	}
}

// after returns the value that follows the punctuation at i, and the offset of
// the next punctuation.
func (v Value) after(i int) (Value, int) {
	start, c := next(v, i+1)
	if c == 0 || c == ']' || c == '}' {
		return nil, start
	}
	length, _ := Skip(v[start:])
	i, _ = next(v, start+length)
	return v[start : start+length], i
}

// AppendOneLine appends valid JSON without its line ends and indentation.
func AppendOneLine(b, data []byte) []byte {
	for line := range bytes.Lines(data) {
		b = append(b, bytes.Trim(line, " \t\r\n")...)
	}
	return b
}
