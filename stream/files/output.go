package files

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deadpan/deadpan/internal/safefile"
)

// Output is a file that is compressed as its name says, and takes the place of
// an existing one only on Commit.
type Output struct {
	file        *os.File
	commit      func() error
	discard     func()
	compression *compression
	compressor  io.WriteCloser
	written     bool
}

// Create starts an Output. Call Discard when done with it, even after Commit.
func Create(path string) (*Output, error) {
	file, err := safefile.Create(path)
	if err != nil {
		return nil, err
	}
	return &Output{file: file.File, commit: file.Commit, discard: file.Discard, compression: compressionNamed(path)}, nil
}

func compressionNamed(path string) *compression {
	ending := strings.ToLower(filepath.Ext(path))
	if i := slices.IndexFunc(compressions[:], func(c compression) bool { return slices.Contains(c.endings, ending) }); i >= 0 {
		return &compressions[i]
	}
	return nil
}

// Ending returns a name's ending in lower case, past that of any compression:
// ".csv" for "posts.CSV.gz".
func Ending(path string) string {
	if compressionNamed(path) != nil {
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	return strings.ToLower(filepath.Ext(path))
}

// Empty reports whether nothing was written yet, even before a checkpoint.
func (o *Output) Empty() bool { return !o.written }

func (o *Output) Write(p []byte) (_ int, err error) {
	if o.written = true; o.compression == nil {
		return o.file.Write(p)
	}
	if o.compressor == nil {
		if o.compressor, err = o.compression.writer(o.file); err != nil {
			return 0, err
		}
	}
	return o.compressor.Write(p)
}

// endStream leaves a whole file, to which another compressed stream may be added.
func (o *Output) endStream() error {
	if !o.written && o.compression != nil { // an empty file is no compressed file
		if _, err := o.Write(nil); err != nil {
			return err
		}
	}
	compressor := o.compressor
	if o.compressor = nil; compressor == nil {
		return nil
	}
	return compressor.Close()
}

// Commit puts what was written in the destination's place.
func (o *Output) Commit() error {
	if err := o.endStream(); err != nil {
		return err
	}
	return o.commit()
}

// Discard drops what was written, unless Commit or a Checkpoint has it.
func (o *Output) Discard() { o.discard() }

// Holds reports whether path is one of the inputs, or a file read with an input folder.
func Holds(inputs []string, path string) bool {
	target, err := os.Stat(path)
	if err != nil || !target.Mode().IsRegular() {
		return false
	}
	for _, input := range inputs {
		for name := range filesIn(input) {
			if info, err := os.Stat(name); err == nil && os.SameFile(info, target) {
				return true
			}
		}
	}
	return false
}
