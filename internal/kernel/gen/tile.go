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
