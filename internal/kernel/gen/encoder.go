package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

// encoderKernels emits what transformer encoders need.
func encoderKernels(sets ...isa) {
	for _, set := range sets {
		set.total()
		set.rescale()
		set.product()
		set.gelu("gelu", false)
		set.gelu("geluSlope", true)
		set.softmax()
		set.int8Kernels()
		if set.is512() {
			set.bfloat16()
		}
	}
}

func (s isa) bits(pattern uint32) vector { return s.constant(math.Float32frombits(pattern)) }

func (s isa) total() {
	function("sum"+s.name, "func(x []float32) float32")
	x, sums := base("x"), []vector{s.zero(), s.zero(), s.zero(), s.zero()}
	s.sweep(length("x"), len(sums), func(slots []slot) {
		for i, p := range slots {
			VADDPS(p.load(x), sums[i], sums[i])
		}
	})
	sum := s.sum(s.add(s.add(sums[0], sums[1]), s.add(sums[2], sums[3])))
	VZEROUPPER()
	Store(sum, ReturnIndex(0))
	RET()
}

func (s isa) rescale() {
	function("rescale"+s.name, "func(x []float32, scale, shift float32)")
	x, scale, shift := base("x"), s.scalar("scale"), s.scalar("shift")
	s.each(length("x"), 4, func(p slot) {
		v := p.load(x)
		VFMADD213PS(shift, scale, v)
		p.store(x, v)
	})
	finish()
}

func (s isa) product() {
	function("product"+s.name, "func(out, x, y []float32)")
	out, x, y := base("out"), base("x"), base("y")
	s.each(length("out"), 4, func(p slot) { p.store(out, s.mul(p.load(x), p.load(y))) })
	finish()
}

// gelu takes the normal distribution's tail from Abramowitz and Stegun's
// formula 7.1.26, which is good to 1.5e-7.
func (s isa) gelu(name string, withSlope bool) {
	function(name+s.name, "func(x, slope []float32)")
	x, slope := base("x"), base("slope")
	s.each(length("x"), 1, func(p slot) {
		v := p.load(x)
		sign := s.apply(VANDPS, v, s.bits(1<<31))
		// Past 10 the tail is nothing, and would be a slow denormal.
		size := s.apply(VMINPS, s.apply(VXORPS, v, sign), s.constant(10))
		bell := s.exp(s.mul(s.mul(size, size), s.constant(-0.5)))
		t := s.constant(1)
		VFMADD231PS(s.constant(0.3275911/math.Sqrt2), size, t)
		t = s.div(s.constant(1), t)
		tail := s.constant(1.061405429 / 2)
		for _, coefficient := range []float32{-1.453152027, 1.421413741, -0.284496736, 0.254829592} {
			VFMADD213PS(s.constant(coefficient/2), t, tail)
		}
		half := s.constant(0.5)
		VFNMADD213PS(half, s.mul(t, bell), tail)
		below := s.add(half, s.apply(VXORPS, tail, sign))
		p.store(x, s.mul(v, below))
		if withSlope {
			VFMADD231PS(s.mul(v, bell), s.constant(1/(math.Sqrt2*math.SqrtPi)), below)
			p.store(slope, below)
		}
	})
	finish()
}

func (s isa) softmax() {
	function("softmax"+s.name, "func(data []float32, rows, cols int, scale float32)")
	data, rows, stride, scale := base("data"), integer("rows"), byteStride("cols"), s.scalar("scale")
	down := func(visit func(row reg.Register)) {
		row := clone(data)
		repeat(rows, func(reg.Register) {
			visit(row)
			ADDQ(stride, row)
		})
	}
	s.each(integer("cols"), 1, func(p slot) {
		largest, sum := p.load(data), s.zero()
		down(func(row reg.Register) { VMAXPS(p.load(row), largest, largest) })
		down(func(row reg.Register) {
			e := s.exp(s.apply(VMAXPS, s.constant(-40), s.mul(s.sub(p.load(row), largest), scale)))
			VADDPS(e, sum, sum)
			p.store(row, e)
		})
		share := s.div(s.constant(1), sum)
		down(func(row reg.Register) { p.store(row, s.mul(p.load(row), share)) })
	})
	finish()
}
