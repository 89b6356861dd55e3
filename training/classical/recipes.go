// Package classical trains the papers' rules, classical learners and boosters.
package classical

import "github.com/deadpan/deadpan/training/recipe"

// Recipes are this package's rows of the recipe table.
var Recipes = []recipe.Recipe{}
