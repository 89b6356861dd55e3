package model

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSigmoidAgreesWithTheStandardLibrary(t *testing.T) {
	for logit := -40.0; logit < 40; logit += 0.173 {
		assert.InEpsilon(t, 1/(1+math.Exp(-logit)), Sigmoid(logit), 1e-11)
	}
	assert.Equal(t, []float64{0, 1}, []float64{Round(Sigmoid(math.Inf(-1))), Round(Sigmoid(math.Inf(1)))})
	assert.InDelta(t, 2.5, Logit(Sigmoid(2.5)), 1e-9)
}
