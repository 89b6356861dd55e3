package hub

import (
	"context"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/transformer"
	"github.com/deadpan/deadpan/internal/modelfile"
)

// Prefix marks a Hugging Face name where a file could stand too, so that a
// mistyped path never starts a download.
const Prefix = "hf:"

// ModelPath returns the model file for what a user named. A folder, or a name
// with Prefix, is a sequence classifier, which is converted once into the
// user's cache. Anything else comes back as it is.
func ModelPath(ctx context.Context, name string) (string, error) {
	if !strings.HasPrefix(name, Prefix) && !isFolder(name) {
		return name, nil
	}
	path, err := convertedPath(name)
	if err != nil {
		return "", fmt.Errorf("encoder %s: %w", name, err)
	}
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	e, err := Open(ctx, name)
	if err != nil {
		return "", err
	}
	if e.Head == nil {
		return "", fmt.Errorf("%s is not a sequence classifier with one or two labels: fine-tune it with 'deadpan train --recipe transformer --set encoder=%[1]s'", name)
	}
	file, err := model.Pack(e, modelfile.Header{Recipe: transformer.Kind, Language: "en", Threshold: 0.5})
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	return path, file.Write(path)
}

// convertedPath changes when a folder's files do.
func convertedPath(name string) (string, error) {
	from, err := locate(name)
	if err != nil {
		return "", err
	}
	folder, err := filepath.Abs(from.folder)
	if err != nil {
		return "", err
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, folder)
	if from.remote == "" {
		if _, err := os.Stat(filepath.Join(folder, configFile)); err != nil {
			return "", fmt.Errorf("a folder without a %s: name a model file, or the folder of a sequence classifier", configFile)
		}
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if info, err := os.Stat(filepath.Join(folder, entry.Name())); err == nil && !info.IsDir() {
				fmt.Fprint(hash, entry.Name(), info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return inCache("classifiers", fmt.Sprintf("%s-%016x.model", filepath.Base(folder), hash.Sum64()))
}
