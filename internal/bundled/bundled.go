// Package bundled holds the weights that ship in the binary. training/bundle.sh
// makes them.
package bundled

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/deadpan/deadpan/internal/language"
	"github.com/deadpan/deadpan/internal/modelfile"
)

// Languages are the codes of the bundled models, indexed by language.Language.
var Languages = [language.Other]string{language.English: "en", language.Tamil: "ta", language.Malayalam: "ml"}

var (
	//go:embed en.model
	english []byte
	//go:embed ta.model
	tamil []byte
	//go:embed ml.model
	malayalam []byte
)

// Open returns the bundled model for one of Languages.
func Open(lang string) (*modelfile.File, error) {
	index := slices.Index(Languages[:], lang)
	if index < 0 {
		return nil, fmt.Errorf("no bundled model for language %q", lang)
	}
	return modelfile.Parse([...][]byte{language.English: english, language.Tamil: tamil, language.Malayalam: malayalam}[index])
}
