package model

import "math"

// Round gives a score the six decimals that records show, so that a reader who
// compares score and threshold gets the record's label.
func Round(score float64) float64 { return math.Round(score*1e6) / 1e6 }

// Sigmoid turns log-odds into a probability.
func Sigmoid(logit float64) float64 { return 1 / (1 + math.Exp(-logit)) }

// Logit is the inverse of Sigmoid, kept finite at 0 and 1.
func Logit(probability float64) float64 {
	const margin = 1e-9
	p := min(max(probability, margin), 1-margin)
	return math.Log(p / (1 - p))
}
