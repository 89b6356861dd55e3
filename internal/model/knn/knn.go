// Package knn scores by the nearest training examples.
package knn
