package model

import "math"

// Round gives a score the six decimals that records show, so that a reader who
// compares score and threshold gets the record's label.
func Round(score float64) float64 { return math.Round(score*1e6) / 1e6 }

// Sigmoid turns log-odds into a probability, the same on every CPU. math.Exp
// does not promise that: it has assembly and fused products on some.
func Sigmoid(logit float64) float64 {
	if math.IsNaN(logit) {
		return logit
	}
	power := float64(min(max(-logit, -700), 700) * math.Log2E)
	whole := math.RoundToEven(power)
	rest, exp := float64((power-whole)*math.Ln2), 0.0
	for _, coefficient := range expSeries {
		exp = float64(exp*rest) + coefficient
	}
	return 1 / (1 + float64(exp*math.Float64frombits(uint64(1023+int(whole))<<52)))
}

// expSeries is 1/n! from 10 down to 0, which is exact to 1e-12 within ±ln(2)/2.
var expSeries = [...]float64{1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1, 1}

// Logit is the inverse of Sigmoid, kept finite at 0 and 1.
func Logit(probability float64) float64 {
	const margin = 1e-9
	p := min(max(probability, margin), 1-margin)
	return math.Log(p / (1 - p))
}
