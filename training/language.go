package training

import (
	"slices"

	"github.com/deadpan/deadpan/internal/bundled"
	"github.com/deadpan/deadpan/internal/language"
	"github.com/deadpan/deadpan/training/recipe"
)

// Language returns the code of the language that most examples are in, or
// "und", the code for undetermined, where that is none of the bundled ones.
func Language(examples []recipe.Example) string {
	const enough = 2000
	var votes [language.Other + 1]int
	for i := 0; i < len(examples); i += len(examples)/enough + 1 {
		votes[language.Identify(examples[i].Doc, "")]++
	}
	if winner := slices.Index(votes[:], slices.Max(votes[:])); winner < len(bundled.Languages) {
		return bundled.Languages[winner]
	}
	return "und"
}
