package kernel

import "math"

// Dot returns the dot product of two vectors of one length.
func Dot(x, y []float32) float32 {
	must(len(x) == len(y), "vectors differ in length")
	return active.dot(x, y)
}

func dotGo(x, y []float32) float32 {
	var sum float32
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// Axpy adds a·x to y.
func Axpy(a float32, x, y []float32) {
	must(len(x) == len(y), "vectors differ in length")
	active.axpy(a, x, y)
}

func axpyGo(a float32, x, y []float32) {
	for i, v := range x {
		y[i] += a * v
	}
}

// Sigmoid replaces each element by 1/(1+e⁻ˣ).
func Sigmoid(x []float32) { active.sigmoid(x) }

func sigmoidGo(x []float32) {
	for i, v := range x {
		x[i] = sigmoid(v)
	}
}

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

// AdamStep is the constants of one step of Adam.
type AdamStep struct {
	Rate         float32 // with the bias correction in it
	Keep         float32 // multiplies each weight first; 1 for no decay
	Beta1, Beta2 float32
	Epsilon      float32
}

// Adam moves the running mean and square of the gradient, and then the weights.
func Adam(weights, gradient, mean, square []float32, step AdamStep) {
	must(len(gradient) == len(weights) && len(mean) == len(weights) && len(square) == len(weights), "vectors differ in length")
	active.adam(weights, gradient, mean, square, step.Rate, step.Keep, step.Beta1, step.Beta2, step.Epsilon)
}

func adamGo(weights, gradient, mean, square []float32, rate, keep, beta1, beta2, epsilon float32) {
	for i, g := range gradient {
		mean[i] = beta1*mean[i] + (1-beta1)*g
		square[i] = beta2*square[i] + (1-beta2)*g*g
		weights[i] = keep*weights[i] - rate*mean[i]/(float32(math.Sqrt(float64(square[i])))+epsilon)
	}
}

// ArgMax finds each column's largest value and the first row that holds it.
func ArgMax(best []float32, at []int32, m Matrix) {
	m.check()
	must(m.Rows > 0 && m.Step == 1 && len(best) == m.Cols && len(at) == m.Cols, "shapes do not fit")
	active.argMax(best, at, m.Data, m.Rows, m.Stride)
}

func argMaxGo(best []float32, at []int32, data []float32, rows, stride int) {
	for j := range best {
		best[j], at[j] = float32(math.Inf(-1)), 0
	}
	for i := range rows {
		for j, v := range data[i*stride:][:len(best)] {
			if v > best[j] {
				best[j], at[j] = v, int32(i)
			}
		}
	}
}
