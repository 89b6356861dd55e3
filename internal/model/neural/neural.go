// Package neural scores with the papers' networks.
package neural
