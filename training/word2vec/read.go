package word2vec

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const maxLine = 1 << 18

// ReadFile reads the vectors in a file, which is gzipped if its name ends in .gz. Its errors name the file.
func ReadFile(path string) (*Vectors, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	read := Read
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		read = readGzipped
	}
	vectors, err := read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return vectors, nil
}

func readGzipped(r io.Reader) (*Vectors, error) {
	unpacked, err := gzip.NewReader(r)
	if err != nil {
		return nil, err
	}
	return Read(unpacked)
}

// Read takes word2vec's text or binary format, or text without the first line, as GloVe writes it.
func Read(r io.Reader) (*Vectors, error) {
	in := bufio.NewReaderSize(r, maxLine)
	if start, _ := in.Peek(3); string(start) == "\ufeff" {
		_, _ = in.Discard(3)
	}
	vectors, count, lineNumber := new(Vectors), -1, 1
	first := peekLine(in)
	fields := split(first)
	if _, err := fmt.Sscan(string(first), &count, &vectors.Dim); err == nil && len(fields) == 2 && count >= 0 {
		_, _ = in.Discard(len(first) + 1)
		lineNumber++
	} else {
		count, vectors.Dim = -1, len(fields)-1
	}
	if vectors.Dim < 1 || vectors.Dim > MaxDim {
		return nil, fmt.Errorf("not a file of word vectors with 1 to %d dimensions", MaxDim)
	}
	var err error
	if count < 0 || isText(in, vectors.Dim) {
		err = vectors.readText(in, lineNumber)
	} else {
		err = vectors.readBinary(in)
	}
	switch {
	case err != nil:
		return nil, err
	case count >= 0 && count != len(vectors.Words):
		return nil, fmt.Errorf("its first line promises %d words, and it has %d", count, len(vectors.Words))
	case len(vectors.Words) == 0:
		return nil, errors.New("it holds no words")
	}
	for i, word := range vectors.Words {
		if !finite(vectors.Vector(i)) {
			return nil, fmt.Errorf("the vector of %.40q is not finite", word)
		}
	}
	return vectors, nil
}

func peekLine(in *bufio.Reader) []byte {
	start, _ := in.Peek(maxLine) // a failed read is met again later
	line, _, _ := bytes.Cut(start, []byte("\n"))
	return line
}

// split parts a line at ASCII spaces only, as other tools' words hold the rest.
func split(line []byte) []string {
	return strings.FieldsFunc(string(line), func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' })
}

// isText looks at the bytes where a binary file has its first vector.
func isText(in *bufio.Reader, dim int) bool {
	if fields := split(peekLine(in)); len(fields) == dim+1 {
		if _, err := strconv.ParseFloat(fields[dim], 32); err == nil {
			return true
		}
	}
	start, _ := in.Peek(maxLine)
	_, vector, _ := bytes.Cut(start, []byte(" "))
	return dim > 3 && !slices.ContainsFunc(vector[:min(4*dim, len(vector))], func(b byte) bool { return b < '\t' || b > '~' })
}

func (v *Vectors) readText(in io.Reader, lineNumber int) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLine)
	for ; lines.Scan(); lineNumber++ {
		fields := split(lines.Bytes())
		if len(fields) == 0 {
			continue
		}
		if len(fields) != v.Dim+1 {
			return fmt.Errorf("line %d: expected a word and %d numbers, found %d fields", lineNumber, v.Dim, len(fields))
		}
		v.Words = append(v.Words, strings.Clone(fields[0]))
		for _, field := range fields[1:] {
			value, err := strconv.ParseFloat(field, 32)
			if err != nil {
				return fmt.Errorf("line %d: %.40q is not a number", lineNumber, field)
			}
			v.Data = append(v.Data, float32(value))
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("line %d: %w", lineNumber, err)
	}
	return nil
}

func (v *Vectors) readBinary(in *bufio.Reader) error {
	vector := make([]float32, v.Dim)
	for {
		spaced, err := in.ReadSlice(' ')
		word := string(bytes.Trim(spaced, "\n "))
		if errors.Is(err, io.EOF) && word == "" {
			return nil
		}
		if err == nil {
			err = binary.Read(in, binary.LittleEndian, vector)
		}
		if err != nil {
			return fmt.Errorf("word %d is cut short or damaged: %w", len(v.Words)+1, err)
		}
		v.Words, v.Data = append(v.Words, word), append(v.Data, vector...)
	}
}
