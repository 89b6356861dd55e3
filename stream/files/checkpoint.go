package files

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/deadpan/deadpan/internal/safefile"
	"github.com/deadpan/deadpan/stream"
)

const checkpointFormat = "deadpan replay checkpoint 1"

// Checkpoint lets a replay go on after a kill. It stores a position in the input
// and the size that each unfinished output had there; resuming cuts them back to it.
type Checkpoint struct {
	path    string
	state   checkpointState
	outputs map[string]*Output
}

type checkpointState struct {
	Format   string             `json:"format"`
	Job      string             `json:"job"` // a hash of the inputs and settings
	Position Position           `json:"position"`
	Counts   stream.Counts      `json:"counts"`
	Outputs  map[string]partial `json:"outputs"` // by destination
	Finished bool               `json:"finished"`
}

type partial struct {
	Name string `json:"name"` // in the destination's folder
	Size int64  `json:"size"`
}

func (p partial) path(destination string) string {
	return filepath.Join(filepath.Dir(destination), filepath.Base(p.Name))
}

// OpenCheckpoint reads the checkpoint at path, or starts one. settings is all
// that the outputs depend on besides the inputs, in a form that encoding/json takes.
func OpenCheckpoint(path string, inputs []string, settings any) (*Checkpoint, error) {
	job, err := describeJob(inputs, settings)
	if err != nil {
		return nil, err
	}
	c := &Checkpoint{path: path, outputs: map[string]*Output{}}
	c.state = checkpointState{Format: checkpointFormat, Job: job, Outputs: map[string]partial{}}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return c, nil
	} else if err != nil {
		return nil, err
	}
	stored := checkpointState{Outputs: map[string]partial{}}
	if json.Unmarshal(data, &stored) != nil || !stored.valid() {
		return nil, fmt.Errorf("%s is not a checkpoint of replay", path)
	}
	switch {
	case stored.Finished && (!stored.finish() || stored.Job != job): // the same name may serve for the next job
	case stored.Job == job:
		c.state = stored
	default:
		return nil, fmt.Errorf("checkpoint %s is for other inputs, outputs or settings; repeat that command, or delete the checkpoint to start over", path)
	}
	return c, nil
}

func describeJob(inputs []string, settings any) (string, error) {
	hash := sha256.New()
	for _, input := range inputs {
		for name := range filesIn(input) {
			info, err := os.Stat(name)
			if name == stdinPath || name == input && err == nil && !info.Mode().IsRegular() {
				return "", fmt.Errorf("a checkpoint needs files that can be read again, which %s is not", name)
			}
			if fmt.Fprintln(hash, name); err == nil {
				fmt.Fprintln(hash, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	err := json.NewEncoder(hash).Encode(settings)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

func (s *checkpointState) valid() bool {
	for _, p := range s.Outputs {
		if !strings.HasSuffix(p.Name, ".partial") {
			return false
		}
	}
	return s.Format == checkpointFormat && s.Outputs != nil
}

// finish completes the renaming that a kill may have cut short, and reports
// whether every output is in its place.
func (s *checkpointState) finish() bool {
	whole := true
	for destination, p := range s.Outputs {
		_ = atomic.ReplaceFile(p.path(destination), destination) // fails where it was done
		info, err := os.Stat(destination)
		whole = whole && err == nil && info.Size() == p.Size
	}
	return whole
}

// Progress returns how far the stored replay came.
func (c *Checkpoint) Progress() (position Position, counts stream.Counts, finished bool) {
	return c.state.Position, c.state.Counts, c.state.Finished
}

// Create starts an Output, or reopens it as it was at the stored position.
func (c *Checkpoint) Create(path string) (*Output, error) {
	destination := Resolve(path)
	if info, err := os.Stat(destination); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("a checkpoint needs outputs that are plain files, which %s is not", path)
	}
	p, resumed := c.state.Outputs[destination]
	if !resumed {
		if c.state.Position != (Position{}) {
			return nil, fmt.Errorf("checkpoint %s is not for %s; run the command from the same folder, or delete the checkpoint to start over", c.path, path)
		}
		fresh, err := safefile.Create(path)
		if err != nil {
			return nil, err
		}
		p.Name = filepath.Base(fresh.Name())
		_ = fresh.Close()
	}
	file, err := reopen(p.path(destination), p.Size)
	if err != nil {
		return nil, fmt.Errorf("checkpoint %s cannot be resumed, so delete it to start over: %w", c.path, err)
	}
	o := &Output{file: file, compression: compressionNamed(path), written: p.Size > 0, discard: func() { _ = file.Close() }}
	o.commit = func() error { return errors.Join(file.Close(), atomic.ReplaceFile(file.Name(), destination)) }
	c.state.Outputs[destination], c.outputs[destination] = p, o
	return o, c.write()
}

func reopen(path string, size int64) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.Size() < size {
		return nil, fmt.Errorf("%s is shorter than it was", path)
	}
	if err := os.Truncate(path, size); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
}

// Resolve returns the absolute path, without links, of a file that need not exist.
func Resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(folder, filepath.Base(path))
	}
	return path
}

// Save makes the outputs durable, and then stores the position that they have
// reached. Save a finished replay before its outputs are committed.
func (c *Checkpoint) Save(position Position, counts stream.Counts, finished bool) error {
	for destination, o := range c.outputs {
		if err := errors.Join(o.endStream(), o.file.Sync()); err != nil {
			return err
		}
		size, err := o.file.Seek(0, io.SeekEnd)
		if err != nil {
			return err
		}
		c.state.Outputs[destination] = partial{c.state.Outputs[destination].Name, size}
	}
	c.state.Position, c.state.Counts, c.state.Finished = position, counts, finished
	return c.write()
}

func (c *Checkpoint) write() error {
	data, err := json.MarshalIndent(c.state, "", "  ")
	if err != nil {
		return err
	}
	return safefile.Write(c.path, append(data, '\n'))
}
