package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s isa) dotProduct(x, y, n reg.Register) reg.Register {
	sums := []vector{s.zero(), s.zero(), s.zero(), s.zero()}
	s.sweep(n, len(sums), func(slots []slot) {
		for i, p := range slots {
			VFMADD231PS(p.load(x), p.load(y), sums[i])
		}
	})
	return s.sum(s.add(s.add(sums[0], sums[1]), s.add(sums[2], sums[3])))
}

func (s isa) dot() {
	function("dot"+s.name, "func(x, y []float32) float32")
	sum := s.dotProduct(base("x"), base("y"), length("x"))
	VZEROUPPER()
	Store(sum, ReturnIndex(0))
	RET()
}

func (s isa) axpy() {
	function("axpy"+s.name, "func(a float32, x, y []float32)")
	a, x, y := s.scalar("a"), base("x"), base("y")
	s.each(length("x"), 4, func(p slot) {
		v := p.load(y)
		VFMADD231PS(p.load(x), a, v)
		p.store(y, v)
	})
	finish()
}

// exp is 2ⁿ·eʳ for x = n·ln 2 + r, with eʳ from its series. NaN stays NaN.
func (s isa) exp(x vector) vector {
	x = s.apply(VMINPS, s.constant(80), s.apply(VMAXPS, s.constant(-80), x))
	// Adding 1.5·2²³ rounds to a whole number, which lands in the low bits.
	const rounder = 3 << 22
	shifted := s.constant(rounder + 127)
	VFMADD231PS(s.constant(math.Log2E), x, shifted)
	VFNMADD231PS(s.constant(math.Ln2), s.sub(shifted, s.constant(rounder+127)), x)
	series := s.constant(1.0 / 720)
	for _, coefficient := range []float32{1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1, 1} {
		VFMADD213PS(s.constant(coefficient), x, series)
	}
	VPSLLD(U8(23), shifted, shifted)
	return s.mul(series, shifted)
}

func (s isa) sigmoid(x vector) vector {
	e := s.exp(s.sub(s.zero(), x))
	one := s.constant(1)
	return s.div(one, s.add(one, e))
}

func (s isa) sigmoidInPlace() {
	function("sigmoid"+s.name, "func(x []float32)")
	x := base("x")
	s.each(length("x"), 1, func(p slot) { p.store(x, s.sigmoid(p.load(x))) })
	finish()
}

func (s isa) adam() {
	function("adam"+s.name, "func(weights, gradient, mean, square []float32, rate, keep, beta1, beta2, epsilon float32)")
	weights, gradient, mean, square := base("weights"), base("gradient"), base("mean"), base("square")
	rate, keep, beta1, beta2, epsilon := s.scalar("rate"), s.scalar("keep"), s.scalar("beta1"), s.scalar("beta2"), s.scalar("epsilon")
	rest1, rest2 := s.sub(s.constant(1), beta1), s.sub(s.constant(1), beta2)
	s.each(length("weights"), 1, func(p slot) {
		g := p.load(gradient)
		m, v := s.mul(beta1, p.load(mean)), s.mul(beta2, p.load(square))
		VFMADD231PS(rest1, g, m)
		VFMADD231PS(rest2, s.mul(g, g), v)
		p.store(mean, m)
		p.store(square, v)
		VSQRTPS(v, v)
		w := s.mul(keep, p.load(weights))
		VFNMADD231PS(rate, s.div(m, s.add(v, epsilon)), w)
		p.store(weights, w)
	})
	finish()
}

func (s isa) argMax() {
	function("argMax"+s.name, "func(best []float32, at []int32, data []float32, rows, stride int)")
	best, at, data, rows, stride := base("best"), base("at"), base("data"), integer("rows"), byteStride("stride")
	s.sweep(length("best"), 4, func(slots []slot) {
		var values, places []vector
		for range slots {
			values, places = append(values, s.constant(float32(math.Inf(-1)))), append(places, s.zero())
		}
		row := clone(data)
		repeat(rows, func(i reg.Register) {
			place := s.vector()
			VMOVQ(i, place.AsX())
			VPBROADCASTD(place.AsX(), place)
			for j, p := range slots {
				const greater = U8(0x1e)
				v := p.load(row)
				if s.is512() {
					wins := K()
					VCMPPS(greater, values[j], v, wins)
					VBLENDMPS(place, places[j], wins, places[j])
				} else {
					wins := YMM()
					VCMPPS(greater, values[j], v, wins)
					VBLENDVPS(wins, place, places[j], places[j])
				}
				VMAXPS(values[j], v, values[j])
			}
			ADDQ(stride, row)
		})
		for j, p := range slots {
			p.store(best, values[j])
			p.store(at, places[j])
		}
	})
	finish()
}
