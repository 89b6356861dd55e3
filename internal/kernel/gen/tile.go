package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (s isa) tiles() {
	for _, rows := range []int{6, 4, 2, 1} {
		s.tile(fmt.Sprintf("wideTile%d", rows), rows, false)
		s.tile(fmt.Sprintf("narrowTile%d", rows), rows, true)
	}
}

// tile multiplies rows of a by a few columns of b, with the sums in registers.
// A narrow tile is one masked vector across.
func (s isa) tile(name string, rows int, narrow bool) {
	function(name+s.name, "func(c, a, b *float32, depth, cols, cStride, aStride, aStep, bStride int, add bool)")
	slots := s.slots(nil, s.lanes/4)
	if narrow {
		slots = []slot{{isa: s, mask: s.firstLanes(integer("cols"))}}
	}
	sums := make([][]vector, rows)
	for i := range sums {
		for range slots {
			sums[i] = append(sums[i], s.zero())
		}
	}
	cStride := byteStride("cStride")
	eachOfC := func(visit func(p slot, c reg.Register, sum vector)) {
		c := integer("c")
		for i := range sums {
			for j, p := range slots {
				visit(p, c, sums[i][j])
			}
			ADDQ(cStride, c)
		}
	}
	add := Load(Param("add"), GP8())
	TESTB(add, add)
	JZ(LabelRef("multiply"))
	eachOfC(func(p slot, c reg.Register, sum vector) { p.loadInto(sum, c) })

	Label("multiply")
	b, aStride, aStep, bStride := integer("b"), byteStride("aStride"), byteStride("aStep"), byteStride("bStride")
	// One register addresses three rows of a.
	thirds := []reg.Register{integer("a")}
	if rows > 3 {
		lower := GP64()
		LEAQ(Mem{Base: thirds[0], Index: aStride, Scale: 2}, lower)
		ADDQ(aStride, lower)
		thirds = append(thirds, lower)
	}
	repeat(integer("depth"), func(reg.Register) {
		var across []vector
		for _, p := range slots {
			across = append(across, p.load(b))
		}
		for i := range sums {
			element := Mem{Base: thirds[i/3]}
			if i%3 > 0 {
				element.Index, element.Scale = aStride, uint8(i%3)
			}
			factor := s.broadcast(element)
			for j := range slots {
				VFMADD231PS(across[j], factor, sums[i][j])
			}
		}
		for _, a := range thirds {
			ADDQ(aStep, a)
		}
		ADDQ(bStride, b)
	})
	eachOfC(func(p slot, c reg.Register, sum vector) { p.store(c, sum) })
	finish()
}

// panelRow adds one row times whole panels of 64 columns to c. It takes as
// many panels at once as there are registers for, to keep the adders busy.
func (s isa) panelRow() {
	const panelBytes = 64 * 4
	function("panelRow"+s.name, "func(c, x, panels []float32)")
	c, left, x, depth, panels := base("c"), length("c"), base("x"), length("x"), base("panels")
	size, vectors := GP64(), panelBytes/s.bytes()
	IMUL3Q(U32(panelBytes), depth, size)
	for count := 12 / vectors; count > 0; count-- {
		loop, done, slots := newLabel("panels"), newLabel("done"), s.slots(nil, count*vectors)
		Label(loop)
		CMPQ(left, U32(64*count))
		JLT(LabelRef(done))
		var sums []vector
		for _, p := range slots {
			sums = append(sums, p.load(c))
		}
		repeat(depth, func(k reg.Register) {
			factor := s.broadcast(Mem{Base: x, Index: k, Scale: 4})
			for j, sum := range sums {
				weights := Mem{Base: panels, Disp: j % vectors * s.bytes()}
				if panel := j / vectors; panel > 0 {
					weights.Index, weights.Scale = size, uint8(panel)
				}
				VFMADD231PS(weights, factor, sum)
			}
			ADDQ(U32(panelBytes), panels)
		})
		for j, p := range slots {
			p.store(c, sums[j])
		}
		for range count - 1 {
			ADDQ(size, panels)
		}
		ADDQ(U32(count*panelBytes), c)
		SUBQ(U32(64*count), left)
		JMP(LabelRef(loop))
		Label(done)
	}
	finish()
}
