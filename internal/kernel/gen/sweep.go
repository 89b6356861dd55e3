package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// slot is one vector's place in any array of float32.
type slot struct {
	isa
	index  reg.Register // in elements; nil for none
	offset int          // in bytes
	mask   reg.Register // nil for a whole vector
}

func (p slot) address(array reg.Register) Mem {
	if p.index == nil {
		return Mem{Base: array, Disp: p.offset}
	}
	return Mem{Base: array, Index: p.index, Scale: 4, Disp: p.offset}
}

func (p slot) load(array reg.Register) vector {
	v := p.vector()
	p.loadInto(v, array)
	return v
}

func (p slot) loadInto(v vector, array reg.Register) {
	switch {
	case p.mask == nil:
		VMOVUPS(p.address(array), v)
	case p.is512():
		VMOVUPS_Z(p.address(array), p.mask, v)
	default:
		VMASKMOVPS(p.address(array), p.mask, v)
	}
}

func (p slot) store(array reg.Register, v vector) {
	switch {
	case p.mask == nil:
		VMOVUPS(v, p.address(array))
	case p.is512():
		VMOVUPS(v, p.mask, p.address(array))
	default:
		VMASKMOVPS(v, p.mask, p.address(array))
	}
}

func (s isa) slots(index reg.Register, count int) []slot {
	slots := make([]slot, count)
	for i := range slots {
		slots[i] = slot{isa: s, index: index, offset: i * s.bytes()}
	}
	return slots
}

// maskTable is eight set lanes and then eight clear ones.
var maskTable = func() Mem {
	table := GLOBL("masks", RODATA|NOPTR)
	for i := range 4 {
		DATA(8*i, U64(1<<64-1))
	}
	for i := 4; i < 8; i++ {
		DATA(8*i, U64(0))
	}
	return table
}()

// firstLanes returns the mask of the first count lanes.
func (s isa) firstLanes(count reg.Register) reg.Register {
	if s.is512() {
		bits, mask := GP64(), K()
		MOVQ(I32(-1), bits)
		BZHIQ(count, bits, bits)
		KMOVW(bits.As32(), mask)
		return mask
	}
	table, back, mask := GP64(), clone(count), YMM()
	LEAQ(maskTable, table)
	NEGQ(back)
	VMOVUPS(Mem{Base: table, Index: back, Scale: 4, Disp: 32}, mask)
	return mask
}

// sweep emits body over n elements: unroll vectors at a time, then one, then a masked rest.
func (s isa) sweep(n reg.Register, unroll int, body func([]slot)) {
	index, left := counter(), clone(n)
	counts := []int{unroll, 1}
	if unroll == 1 {
		counts = counts[1:]
	}
	for _, count := range counts {
		loop, done, step := newLabel("loop"), newLabel("done"), U32(count*s.lanes)
		Label(loop)
		CMPQ(left, step)
		JLT(LabelRef(done))
		body(s.slots(index, count))
		ADDQ(step, index)
		SUBQ(step, left)
		JMP(LabelRef(loop))
		Label(done)
	}
	end := newLabel("end")
	TESTQ(left, left)
	JZ(LabelRef(end))
	body([]slot{{isa: s, index: index, mask: s.firstLanes(left)}})
	Label(end)
}

// each is sweep for a body that treats vectors one by one.
func (s isa) each(n reg.Register, unroll int, body func(slot)) {
	s.sweep(n, unroll, func(slots []slot) {
		for _, p := range slots {
			body(p)
		}
	})
}
