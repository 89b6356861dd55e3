package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These kernels fuse no multiplication with an addition, so that they give the
// same bits as their Go twins.
func (s isa) int8Kernels() {
	s.bounds()
	s.quantise()
	heights := []int{3, 2, 1}
	if s.is512() {
		heights = []int{6, 5, 4, 3, 2, 1}
	}
	for _, rows := range heights {
		s.int8Tile(rows)
	}
}

// wholeVectors emits body over n elements, a positive multiple of 32, some vectors at a time.
func (s isa) wholeVectors(n reg.Register, body func([]slot)) {
	index, loop := counter(), newLabel("loop")
	Label(loop)
	body(s.slots(index, 32/s.lanes))
	ADDQ(U8(32), index)
	CMPQ(index, n)
	JLT(LabelRef(loop))
}

// fold combines v's lanes into the first.
func (s isa) fold(op func(...Op), v vector) reg.Register {
	other := YMM()
	if s.is512() {
		VEXTRACTF64X4(U8(1), v, other)
		op(other, v.AsY(), v.AsY())
	}
	VEXTRACTF128(U8(1), v.AsY(), other.AsX())
	op(other.AsX(), v.AsX(), v.AsX())
	for _, swap := range []U8{0x4e, 0xb1} {
		VPERMILPS(swap, v.AsX(), other.AsX())
		op(other.AsX(), v.AsX(), v.AsX())
	}
	return v.AsX()
}

func (s isa) bounds() {
	function("bounds"+s.name, "func(x []float32) (low, high float32)")
	x := base("x")
	low, high := s.broadcast(Mem{Base: x}), s.broadcast(Mem{Base: x})
	s.wholeVectors(length("x"), func(slots []slot) {
		for i := 0; i < len(slots); i += 2 {
			a, b := slots[i].load(x), slots[i+1].load(x)
			VMINPS(s.apply(VMINPS, a, b), low, low)
			VMAXPS(s.apply(VMAXPS, a, b), high, high)
		}
	})
	least, most := s.fold(VMINPS, low), s.fold(VMAXPS, high)
	VZEROUPPER()
	Store(least, Return("low"))
	Store(most, Return("high"))
	RET()
}

func (s isa) quantise() {
	function("quantise"+s.name, "func(out []uint8, x []float32, low, scale float32)")
	out, x, low, scale := base("out"), base("x"), s.scalar("low"), s.scalar("scale")
	s.wholeVectors(length("x"), func(slots []slot) {
		for _, p := range slots {
			v, to := s.mul(s.sub(p.load(x), low), scale), Mem{Base: out, Index: p.index, Scale: 1, Disp: p.offset / 4}
			VCVTPS2DQ(v, v)
			if s.is512() {
				VPMOVDB(v, to)
				continue
			}
			upper := XMM()
			VEXTRACTI128(U8(1), v, upper)
			VPACKSSDW(upper, v.AsX(), upper)
			VPACKUSWB(upper, upper, upper)
			VMOVQ(upper, to)
		}
	})
	finish()
}

// Offsets of the arrays in a kernel.panelTerms.
const termCentre, termSum, termScale, termBias = 0, 256, 512, 768

// int8Tile multiplies rows of bytes, less 128, by a panel of 64 columns.
func (s isa) int8Tile(rows int) {
	function(fmt.Sprintf("int8Tile%d%s", rows, s.name), "func(c *float32, a *uint8, b, ahead *int8, rowTerms *float32, columnTerms *int32, quads, cStride int)")
	across := s.lanes / 4
	repeat(U8(64/(across*s.lanes)), func(part reg.Register) {
		column := GP64()
		IMUL3Q(U8(across*s.lanes), part, column)
		slots, terms := s.slots(column, across), integer("columnTerms")
		term := func(p slot, offset int) Mem { return p.address(terms).Offset(offset) }
		sums := make([][]vector, rows)
		for i := range sums {
			for _, p := range slots {
				sums[i] = append(sums[i], s.zero())
				if s.is512() {
					VMOVUPS(term(p, termCentre), sums[i][len(sums[i])-1])
				}
			}
		}
		s.int8Sums(sums, slots)

		c, cStride, rowTerms := integer("c"), byteStride("cStride"), integer("rowTerms")
		for i := range sums {
			step, middle := s.broadcast(Mem{Base: rowTerms, Disp: 8 * i}), s.broadcast(Mem{Base: rowTerms, Disp: 8*i + 4})
			for j, p := range slots {
				v, shift := sums[i][j], s.vector()
				VCVTDQ2PS(v, v)
				VMULPS(step, v, v)
				VMULPS(term(p, termSum), middle, shift)
				VADDPS(shift, v, v)
				VMULPS(term(p, termScale), v, v)
				VADDPS(term(p, termBias), v, v)
				p.store(c, v)
			}
			ADDQ(cStride, c)
		}
	})
	finish()
}

func (s isa) int8Sums(sums [][]vector, slots []slot) {
	b, ahead, quads := integer("b"), integer("ahead"), integer("quads")
	a := newRowCursor(integer("a"), byteStride("quads"), len(sums))
	var signs, ones vector
	if !s.is512() {
		signs, ones = s.bits(0x80808080), s.bits(0x00010001)
	}
	repeat(quads, func(reg.Register) {
		var weights []vector
		for _, p := range slots {
			weights = append(weights, p.load(b))
		}
		PREFETCHT1(Mem{Base: ahead})
		for i := range sums {
			four := s.broadcast(a.at(i))
			if s.is512() {
				for j := range slots {
					VPDPBUSD(weights[j], four, sums[i][j])
				}
				continue
			}
			// VPMADDUBSW saturates, but not on a signed byte's size times a weight.
			size, products := s.vector(), s.vector()
			VPXOR(signs, four, four)
			VPABSB(four, size)
			for j := range slots {
				VPSIGNB(four, weights[j], products)
				VPMADDUBSW(products, size, products)
				VPMADDWD(ones, products, products)
				VPADDD(products, sums[i][j], sums[i][j])
			}
		}
		a.advance(U8(4))
		ADDQ(U32(256), b)
		ADDQ(U8(64), ahead)
	})
}
