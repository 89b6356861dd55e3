// Package fast scores with the bundled model's integer tables.
package fast
