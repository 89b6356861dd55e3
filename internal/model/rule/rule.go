// Package rule scores with the numerical-sarcasm paper's two repositories.
package rule
