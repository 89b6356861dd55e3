// Package tree scores with an ensemble of decision trees.
package tree
