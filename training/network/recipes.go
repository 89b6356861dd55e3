// Package network trains the papers' networks with gorgonia.
package network

import "github.com/deadpan/deadpan/training/recipe"

// Recipes are this package's rows of the recipe table.
var Recipes = []recipe.Recipe{}
