package word2vec

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// Vectors is a vector for each of some words.
type Vectors struct {
	Words []string
	Dim   int
	Data  []float32 // len(Words) rows of Dim
}

// Vector returns the vector of Words[i].
func (v *Vectors) Vector(i int) []float32 { return v.Data[i*v.Dim:][:v.Dim] }

// WriteText writes word2vec's text format.
func (v *Vectors) WriteText(w io.Writer) error {
	return v.write(w, func(line []byte, vector []float32) []byte {
		for _, value := range vector {
			line = append(strconv.AppendFloat(line, float64(value), 'g', -1, 32), ' ')
		}
		return line[:len(line)-1]
	})
}

// WriteBinary writes word2vec's binary format.
func (v *Vectors) WriteBinary(w io.Writer) error {
	return v.write(w, func(line []byte, vector []float32) []byte {
		line, _ = binary.Append(line, binary.LittleEndian, vector) // fails only for other types
		return line
	})
}

func (v *Vectors) write(w io.Writer, appendVector func([]byte, []float32) []byte) error {
	out := bufio.NewWriterSize(w, 1<<16)
	fmt.Fprintln(out, len(v.Words), v.Dim)
	var line []byte
	for i, word := range v.Words {
		// Neither format can hold a space in a word.
		word = strings.Join(strings.FieldsFunc(word, unicode.IsSpace), "_")
		line = append(appendVector(append(append(line[:0], word...), ' '), v.Vector(i)), '\n')
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return out.Flush()
}
