// Package modelfile is the one format of models and checkpoints: a JSON header,
// named arrays and a checksum. docs/model-files.md gives the layout.
package modelfile

import (
	"encoding/json"
	"fmt"
	"unsafe"
)

// Header describes a model to people and to the loader.
type Header struct {
	Preprocessing int               `json:"preprocessing"` // tokenize.Version at training
	Kind          string            `json:"kind"`          // picks the loader
	Recipe        string            `json:"recipe"`
	Language      string            `json:"language"`
	Threshold     float64           `json:"threshold"`
	BaseRate      float64           `json:"base_rate,omitempty"` // share of sarcasm that the scores assume
	FlagRate      float64           `json:"flag_rate,omitempty"` // share of ordinary posts flagged at Threshold
	Settings      map[string]string `json:"settings,omitempty"`
	Seed          uint64            `json:"seed"`
	Examples      int               `json:"examples,omitempty"`
}

// File is a header with its arrays.
type File struct {
	Header

	arrays   map[string][]byte
	checksum uint32
}

// Element is a type that an array can hold.
type Element interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// Name identifies a parsed file in result records, as recipe@checksum.
func (f *File) Name() string {
	return fmt.Sprintf("%s@%08x", f.Recipe, f.checksum)
}

// Has reports whether the file holds an array of this name.
func (f *File) Has(name string) bool {
	_, ok := f.arrays[name]
	return ok
}

// Put stores values under name, without copying them.
func Put[T Element](f *File, name string, values []T) {
	if f.arrays == nil {
		f.arrays = map[string][]byte{}
	}
	size := int(unsafe.Sizeof(T(0)))
	f.arrays[name] = unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*size)
}

// PutJSON stores a small structure, such as a shape or a list of words.
func PutJSON(f *File, name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("array %q: %w", name, err)
	}
	Put(f, name, data)
	return nil
}

// AnyLength lets Get take an array of any length.
const AnyLength = -1

// Reader takes arrays from a file and keeps the first error, so that a loader
// checks once.
type Reader struct {
	File *File
	Err  error
}

// Get returns the array name, which must hold length values. The result
// shares the file's memory and must not be written.
func Get[T Element](r *Reader, name string, length int) []T {
	if r.Err != nil {
		return nil
	}
	data, ok := r.File.arrays[name]
	size := int(unsafe.Sizeof(T(0)))
	switch {
	case !ok:
		r.Err = fmt.Errorf("array %q is missing", name)
		return nil
	case len(data)%size != 0, length != AnyLength && len(data)/size != length:
		r.Err = fmt.Errorf("array %q has %d bytes, which does not fit the model's shape", name, len(data))
		return nil
	case len(data) == 0:
		return nil
	}
	if uintptr(unsafe.Pointer(&data[0]))%uintptr(size) != 0 {
		// Embedded files have no promised alignment.
		values := make([]T, len(data)/size)
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), len(data)), data)
		return values
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), len(data)/size)
}

// JSON reads what PutJSON stored into value.
func (r *Reader) JSON(name string, value any) {
	data := Get[byte](r, name, AnyLength)
	if r.Err != nil {
		return
	}
	if err := json.Unmarshal(data, value); err != nil {
		r.Err = fmt.Errorf("array %q: %w", name, err)
	}
}
