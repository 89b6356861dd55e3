// Package training turns labelled posts into model files.
package training

import (
	"fmt"
	"slices"
	"strings"

	"github.com/deadpan/deadpan/training/classical"
	"github.com/deadpan/deadpan/training/fastnet"
	"github.com/deadpan/deadpan/training/finetune"
	"github.com/deadpan/deadpan/training/network"
	"github.com/deadpan/deadpan/training/recipe"
)

// Recipes is the table behind train, models, the help text and the contract test.
var Recipes = slices.Concat(fastnet.Recipes, classical.Recipes, network.Recipes, finetune.Recipes)

// Find returns the recipe of this name, or an error that lists the others.
func Find(name string) (recipe.Recipe, error) {
	names := make([]string, len(Recipes))
	for i, r := range Recipes {
		if r.Name == name {
			return r, nil
		}
		names[i] = r.Name
	}
	return recipe.Recipe{}, fmt.Errorf("there is no recipe %q; there are %s", name, strings.Join(names, ", "))
}
