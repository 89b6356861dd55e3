package finetune

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"

	"github.com/deadpan/deadpan/internal/modelfile"
)

const checkpointKind = "transformer-checkpoint"

// progress is what a checkpoint holds beside the weights and Adam's state.
type progress struct {
	Run   string  `json:"run"` // tells this run from any other
	Steps int     `json:"steps"`
	Loss  float64 `json:"loss"` // a running mean
}

// identify hashes all that decides the trained weights.
func (r *run) identify() string {
	hash := fnv.New64a()
	e := r.encoder
	fmt.Fprint(hash, r.options, r.rate, e.Shape, e.Blocks[len(e.Blocks)-1].Norm, r.lessons)
	return fmt.Sprintf("%016x", hash.Sum64())
}

func (r *run) eachArray(visit func(name string, values []float32)) {
	for i, values := range r.graph.Parameters() {
		visit(fmt.Sprint("weights", i), values)
		visit(fmt.Sprint("adam", i), r.optimizer.State[i])
	}
}

func (r *run) save(path string) error {
	if path == "" {
		return nil
	}
	file := &modelfile.File{Header: modelfile.Header{Kind: checkpointKind, Recipe: name, Seed: r.seed}}
	r.eachArray(func(name string, values []float32) { modelfile.Put(file, name, values) })
	if err := modelfile.PutJSON(file, "progress", r.progress); err != nil {
		return err
	}
	return file.Write(path)
}

// resume does nothing if there is no checkpoint yet.
func (r *run) resume(path string) error {
	if path == "" {
		return nil
	}
	size := 0
	r.eachArray(func(_ string, values []float32) { size += 4 * len(values) })
	if size > modelfile.MaxSize-1<<20 {
		return fmt.Errorf("a checkpoint would take %d MiB, and the limit is %d: freeze more layers", size>>20, modelfile.MaxSize>>20)
	}
	file, err := modelfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var saved progress
	reader := &modelfile.Reader{File: file}
	if reader.JSON("progress", &saved); file.Kind != checkpointKind || saved.Run != r.Run || saved.Steps < 0 {
		return fmt.Errorf("%s is not a checkpoint of this data, seed and settings: name another file, or remove it", path)
	}
	r.eachArray(func(name string, values []float32) { copy(values, modelfile.Get[float32](reader, name, len(values))) })
	if reader.Err != nil {
		return fmt.Errorf("%s: %w", path, reader.Err)
	}
	r.progress, r.optimizer.Steps = saved, saved.Steps
	return nil
}
