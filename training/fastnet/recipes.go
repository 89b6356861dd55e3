// Package fastnet trains the bundled model's architecture.
package fastnet

import "github.com/deadpan/deadpan/training/recipe"

// Recipes are this package's rows of the recipe table.
var Recipes = []recipe.Recipe{}
