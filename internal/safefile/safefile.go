// Package safefile replaces files whole or not at all.
package safefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// File is written beside its destination and takes its place on Commit.
type File struct {
	*os.File
	destination string // empty when written in place
}

// Create starts a replacement for path. A link is followed and an existing
// file's permissions are kept. A device or pipe is written in place.
func Create(path string) (*File, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			file, err := os.OpenFile(path, os.O_WRONLY, 0)
			return &File{File: file}, err
		}
		mode = info.Mode().Perm()
	}
	partial := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"."+rand.Text()[:8]+".partial")
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return &File{File: file, destination: path}, nil
}

// Commit puts what was written in the destination's place.
func (f *File) Commit() error {
	if f.destination == "" {
		return f.Close()
	}
	if err := errors.Join(f.Sync(), f.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(f.Name(), f.destination)
}

// Discard drops what was written. After Commit it does nothing.
func (f *File) Discard() {
	_ = f.Close()
	if f.destination != "" {
		_ = os.Remove(f.Name())
	}
}

// Write replaces the file at path with data.
func Write(path string, data []byte) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Commit()
}
