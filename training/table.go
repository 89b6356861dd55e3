// Package training turns labelled posts into model files.
package training

import (
	"slices"

	"github.com/deadpan/deadpan/training/classical"
	"github.com/deadpan/deadpan/training/fastnet"
	"github.com/deadpan/deadpan/training/network"
)

// Recipes is the table behind train, models, the help text and the contract test.
var Recipes = slices.Concat(fastnet.Recipes, classical.Recipes, network.Recipes)
