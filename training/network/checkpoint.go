package network

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"maps"
	"slices"

	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/tokenize"
)

const checkpointKind = "checkpoint"

// mayChange lists the settings that only say when to stop.
var mayChange = []string{"epochs", "patience"}

// state names every array that a checkpoint holds.
func (t *trainer) state() map[string][]float32 {
	state := map[string][]float32{}
	for name, weights := range t.graph.arrays {
		state["latest."+name], state["best."+name] = weights, t.best[name]
	}
	for i, values := range t.optimizer.State {
		state[fmt.Sprint("optimizer.", i)] = values
	}
	return state
}

// fingerprint identifies the training and dev posts.
func (t *trainer) fingerprint() uint64 {
	h := fnv.New64a()
	var data []byte
	for _, example := range slices.Concat(t.job.Train, t.job.Dev) {
		data = fmt.Append(data[:0], example.Sarcastic)
		for _, token := range example.Doc.Tokens {
			data = binary.LittleEndian.AppendUint64(data, token.Hash)
		}
		_, _ = h.Write(data)
	}
	return h.Sum64()
}

func (t *trainer) save() error {
	if t.job.Checkpoint == "" {
		return nil
	}
	file := &modelfile.File{Header: modelfile.Header{
		Kind: checkpointKind, Preprocessing: tokenize.Version, Recipe: t.System, Language: t.job.Language,
		Seed: t.job.Seed, Settings: t.job.Settings.Strings(), Examples: len(t.job.Train),
	}}
	for name, values := range t.state() {
		modelfile.Put(file, name, values)
	}
	modelfile.Put(file, "fingerprint", []uint64{t.fingerprint()})
	t.Steps = t.optimizer.Steps
	if err := modelfile.PutJSON(file, "standing", t.standing); err != nil {
		return err
	}
	return file.Write(t.job.Checkpoint)
}

// resume takes up the job's checkpoint, if there is one. Any other file in its
// place is an error, and is left alone.
func (t *trainer) resume() error {
	if t.job.Checkpoint == "" {
		return nil
	}
	file, err := modelfile.Read(t.job.Checkpoint)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		if err = t.restore(file); err != nil {
			err = fmt.Errorf("%s: %w", t.job.Checkpoint, err)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot resume from %w; to start afresh, name another checkpoint file", err)
	}
	t.job.Progress("resuming", t.Epochs, t.job.Settings.Int("epochs"), t.job.Checkpoint)
	return nil
}

func (t *trainer) restore(file *modelfile.File) error {
	if err := t.checkSameRun(&file.Header); err != nil {
		return err
	}
	reader := &modelfile.Reader{File: file}
	if saved := modelfile.Get[uint64](reader, "fingerprint", 1); reader.Err == nil && saved[0] != t.fingerprint() {
		return errors.New("it was made from other training or dev posts")
	}
	for name, weights := range t.graph.arrays {
		t.best[name] = make([]float32, len(weights))
	}
	for name, values := range t.state() {
		copy(values, modelfile.Get[float32](reader, name, len(values)))
	}
	reader.JSON("standing", &t.standing)
	t.optimizer.Steps = t.Steps
	return reader.Err
}

func (t *trainer) checkSameRun(saved *modelfile.Header) error {
	switch {
	case saved.Kind != checkpointKind:
		return errors.New("it is a model, not a checkpoint")
	case saved.Recipe != t.System:
		return fmt.Errorf("it was made by recipe %s", saved.Recipe)
	case saved.Seed != t.job.Seed:
		return fmt.Errorf("it was made with seed %d", saved.Seed)
	}
	settings := t.job.Settings.Strings()
	for _, name := range slices.Sorted(maps.Keys(saved.Settings)) {
		if saved.Settings[name] != settings[name] && !slices.Contains(mayChange, name) {
			return fmt.Errorf("it was made with %s=%s", name, saved.Settings[name])
		}
	}
	return nil
}
