// Package svm scores with a support vector machine.
package svm
