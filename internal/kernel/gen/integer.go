package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// convMax takes four vectors of filters at a time and, on AVX-512, a last two.
func (s isa) convMax() {
	function("convMax"+s.name, "func(out []int16, table []int8, width int, rows []int32, bias []int16)")
	filters, width := length("out"), integer("width")
	stride, windows := clone(filters), length("rows")
	IMULQ(width, stride)
	SUBQ(width, windows)
	INCQ(windows)
	first := counter()
	for count := 4; count*s.lanes*2 >= 64; count /= 2 {
		loop, done, next := newLabel("filters"), newLabel("done"), GP64()
		Label(loop)
		LEAQ(Mem{Base: first, Disp: count * s.lanes * 2}, next)
		CMPQ(next, filters)
		JGT(LabelRef(done))
		var best []vector
		for range count {
			best = append(best, s.constant(math.Float32frombits(0x8000_8000))) // the lowest int16, twice
		}
		window := base("rows")
		repeat(windows, func(reg.Register) {
			var sums []vector
			for range count {
				sums = append(sums, s.zero())
			}
			block := base("table")
			ADDQ(first, block)
			repeat(width, func(k reg.Register) {
				row := rowAddress(block, window, k, stride)
				for j, sum := range sums {
					v := s.vector()
					VPMOVSXBW(Mem{Base: row, Disp: j * s.bytes() / 2}, v)
					VPADDW(v, sum, sum)
				}
				ADDQ(filters, block)
			})
			for j, sum := range sums {
				VPMAXSW(sum, best[j], best[j])
			}
			ADDQ(U8(4), window)
		})
		out, bias, zero := base("out"), base("bias"), s.zero()
		for j, v := range best {
			VPADDSW(Mem{Base: bias, Index: first, Scale: 2, Disp: j * s.bytes()}, v, v)
			VPMAXSW(zero, v, v)
			VMOVUPS(v, Mem{Base: out, Index: first, Scale: 2, Disp: j * s.bytes()})
		}
		ADDQ(U32(count*s.lanes*2), first)
		JMP(LabelRef(loop))
		Label(done)
	}
	finish()
}

// dotInt16 takes a positive multiple of 16 elements.
func dotInt16() {
	function("dotInt16BlocksAVX2", "func(x, y []int16) int64")
	x, y, blocks := base("x"), base("y"), length("x")
	SHRQ(U8(4), blocks)
	sums, minusOne := YMM(), YMM()
	VPXOR(sums, sums, sums)
	VPCMPEQD(sums, sums, minusOne)
	repeat(blocks, func(reg.Register) {
		pairs, low, high := YMM(), YMM(), YMM()
		VMOVDQU(Mem{Base: x}, pairs)
		VPMADDWD(Mem{Base: y}, pairs, pairs)
		// A pair can sum to 2³¹, so each is held one too low until the end.
		VPADDD(minusOne, pairs, pairs)
		VEXTRACTI128(U8(1), pairs, high.AsX())
		VPMOVSXDQ(pairs.AsX(), low)
		VPMOVSXDQ(high.AsX(), high)
		VPADDQ(low, high, high)
		VPADDQ(high, sums, sums)
		ADDQ(U8(32), x)
		ADDQ(U8(32), y)
	})
	other, total := XMM(), GP64()
	VEXTRACTI128(U8(1), sums, other)
	VPADDQ(other, sums.AsX(), sums.AsX())
	VPSRLDQ(U8(8), sums.AsX(), other)
	VPADDQ(other, sums.AsX(), sums.AsX())
	VMOVQ(sums.AsX(), total)
	LEAQ(Mem{Base: total, Index: blocks, Scale: 8}, total)
	Store(total, ReturnIndex(0))
	finish()
}
