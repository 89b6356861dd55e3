package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s isa) bfloat16() {
	s.pairAlong()
	s.pairAcross()
	for _, rows := range []int{6, 4, 2, 1} {
		pairTile(rows)
	}
}

func (s isa) pairAlong() {
	function("pairAlong"+s.name, "func(pairs, x []float32)")
	pairs, x, half := base("pairs"), base("x"), s.bits(0x8000)
	s.each(length("x"), 1, func(p slot) {
		v, to := s.apply(VPADDD, p.load(x), half), Mem{Base: pairs, Index: p.index, Scale: 2}
		VPSRLD(U8(16), v, v)
		if p.mask == nil {
			VPMOVDW(v, to)
		} else {
			VPMOVDW(v, p.mask, to)
		}
	})
	finish()
}

func (s isa) pairAcross() {
	function("pairAcross"+s.name, "func(pairs, even, odd []float32)")
	pairs, even, odd, half, upper := base("pairs"), base("even"), base("odd"), s.bits(0x8000), s.bits(0xffff0000)
	s.each(length("even"), 2, func(p slot) {
		low := s.apply(VPADDD, p.load(even), half)
		VPSRLD(U8(16), low, low)
		p.store(pairs, s.apply(VORPS, low, s.apply(VANDPS, s.apply(VPADDD, p.load(odd), half), upper)))
	})
	finish()
}

func zmm(n int) reg.Physical {
	return reg.Vector.Lookup(reg.Index(n), reg.S512)
}

// dotPairs spells out VDPBF16PS, which Go's assembler lacks. That is why
// pairTile picks its vector registers itself.
func dotPairs(sum, a, b int) {
	inverse := func(n, bit int) int { return ^n >> bit & 1 }
	prefix := 0x62 |
		(inverse(sum, 3)<<7|inverse(b, 4)<<6|inverse(b, 3)<<5|inverse(sum, 4)<<4|0x02)<<8 |
		(^a&15<<3|0x06)<<16 |
		(0x40|inverse(a, 4)<<3)<<24
	Instruction(&ir.Instruction{Opcode: "LONG", Operands: []Op{U32(prefix)}})
	Instruction(&ir.Instruction{Opcode: "WORD", Operands: []Op{U16(0x52 | (0xc0|sum&7<<3|b&7)<<8)}})
}

// pairTile is a wide tile whose every element of a and b is two bfloat16.
func pairTile(rows int) {
	const across, firstB, firstA = 4, 24, 28
	function(fmt.Sprintf("pairTile%dAVX512", rows), "func(c, a, b *float32, depth, cols, cStride, aStride, aStep, bStride int, add bool)")
	cStride := byteStride("cStride")
	eachOfC := func(visit func(c Mem, sum reg.Physical)) {
		c := integer("c")
		for i := range rows {
			for j := range across {
				visit(Mem{Base: c, Disp: 64 * j}, zmm(across*i+j))
			}
			ADDQ(cStride, c)
		}
	}
	// c is added last, so that the products hide the wait for it.
	eachOfC(func(c Mem, sum reg.Physical) {
		PREFETCHT0(c)
		VPXORD(sum, sum, sum)
	})
	b, bStride, aStep := integer("b"), byteStride("bStride"), byteStride("aStep")
	a := newRowCursor(integer("a"), byteStride("aStride"), rows)
	repeat(integer("depth"), func(reg.Register) {
		for j := range across {
			VMOVUPS(Mem{Base: b, Disp: 64 * j}, zmm(firstB+j))
		}
		for i := range rows {
			VBROADCASTSS(a.at(i), zmm(firstA+i%4))
			for j := range across {
				dotPairs(across*i+j, firstA+i%4, firstB+j)
			}
		}
		a.advance(aStep)
		ADDQ(bStride, b)
	})
	add := Load(Param("add"), GP8())
	TESTB(add, add)
	JZ(LabelRef("store"))
	eachOfC(func(c Mem, sum reg.Physical) { VADDPS(c, sum, sum) })
	Label("store")
	eachOfC(func(c Mem, sum reg.Physical) { VMOVUPS(sum, c) })
	finish()
}

// rowCursor points at one column of up to six rows, with a register for every three.
type rowCursor struct {
	thirds []reg.Register
	stride reg.Register
}

func newRowCursor(first, stride reg.Register, rows int) rowCursor {
	c := rowCursor{[]reg.Register{first}, stride}
	if rows > 3 {
		lower := GP64()
		LEAQ(Mem{Base: first, Index: stride, Scale: 2}, lower)
		ADDQ(stride, lower)
		c.thirds = append(c.thirds, lower)
	}
	return c
}

func (c rowCursor) at(row int) Mem {
	if row%3 == 0 {
		return Mem{Base: c.thirds[row/3]}
	}
	return Mem{Base: c.thirds[row/3], Index: c.stride, Scale: uint8(row % 3)}
}

func (c rowCursor) advance(bytes Op) {
	for _, third := range c.thirds {
		ADDQ(bytes, third)
	}
}
