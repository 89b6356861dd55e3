package training

import (
	"fmt"
	"os"
	"testing"

	"github.com/deadpan/deadpan/internal/model/transformer/tiny"
	"github.com/deadpan/deadpan/training/finetune"
)

// TestMain starts the transformer recipe from a tiny random encoder, which
// needs no download and a far higher rate.
func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "encoder")
	if err == nil {
		err = tiny.Write(folder, "bert", 0)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(folder) }()
	defaults, settings := map[string]any{"encoder": folder, "rate": 3e-3, "batch": 8, "max-tokens": 16}, finetune.Recipes[0].Settings
	for i, setting := range settings {
		if value, ok := defaults[setting.Name]; ok {
			settings[i].Default = value
		}
	}
	m.Run()
}
