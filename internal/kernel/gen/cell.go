package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// unitSlot is a slot in arrays that are made of parts, each a value for every unit.
type unitSlot struct {
	slot
	units reg.Register
}

func (p unitSlot) part(param string, part int) reg.Register {
	array := base(param)
	for range part {
		LEAQ(Mem{Base: array, Index: p.units, Scale: 4}, array)
	}
	return array
}

func (p unitSlot) get(param string, part int) vector    { return p.load(p.part(param, part)) }
func (p unitSlot) set(param string, part int, v vector) { p.store(p.part(param, part), v) }

func (p unitSlot) preactivation(gate int) vector {
	return p.add(p.get("input", gate), p.get("state", gate))
}

// setGradient stores a gate's gradient for both of its terms.
func (p unitSlot) setGradient(gate int, v vector) {
	p.set("input", gate, v)
	p.set("state", gate, v)
}

func (s isa) tanh(x vector) vector {
	half := s.sigmoid(s.add(x, x))
	return s.sub(s.add(half, half), s.constant(1))
}

// The slopes of sigmoid and tanh, from their results.
func (s isa) sigmoidSlope(y vector) vector { return s.mul(y, s.sub(s.constant(1), y)) }
func (s isa) tanhSlope(y vector) vector    { return s.sub(s.constant(1), s.mul(y, y)) }

func (s isa) cell(name, arrays string, body func(unitSlot)) {
	function(name+s.name, "func(units int, "+arrays+" []float32)")
	units := integer("units")
	s.each(units, 1, func(p slot) { body(unitSlot{p, units}) })
	finish()
}

func (s isa) cells() {
	const forward = "input, state, before, after"
	const backward = forward + ", beforeGradient, afterGradient"
	s.cell("lstmForward", forward, lstmForward)
	s.cell("lstmBackward", backward, lstmBackward)
	s.cell("gruForward", forward, gruForward)
	s.cell("gruBackward", backward, gruBackward)
}

func lstmForward(p unitSlot) {
	in, forget := p.sigmoid(p.preactivation(0)), p.sigmoid(p.preactivation(1))
	fresh, out := p.tanh(p.preactivation(2)), p.sigmoid(p.preactivation(3))
	memory := p.add(p.mul(forget, p.get("before", 1)), p.mul(in, fresh))
	for gate, v := range []vector{in, forget, fresh, out} {
		p.set("input", gate, v)
	}
	p.set("after", 0, p.mul(out, p.tanh(memory)))
	p.set("after", 1, memory)
}

func lstmBackward(p unitSlot) {
	squashed, dOutput := p.tanh(p.get("after", 1)), p.get("afterGradient", 0)
	in, forget, fresh, out := p.get("input", 0), p.get("input", 1), p.get("input", 2), p.get("input", 3)
	dMemory := p.add(p.get("afterGradient", 1), p.mul(p.mul(dOutput, out), p.tanhSlope(squashed)))
	p.setGradient(0, p.mul(p.mul(dMemory, fresh), p.sigmoidSlope(in)))
	p.setGradient(1, p.mul(p.mul(dMemory, p.get("before", 1)), p.sigmoidSlope(forget)))
	p.setGradient(2, p.mul(p.mul(dMemory, in), p.tanhSlope(fresh)))
	p.setGradient(3, p.mul(p.mul(dOutput, squashed), p.sigmoidSlope(out)))
	p.set("beforeGradient", 1, p.add(p.get("beforeGradient", 1), p.mul(dMemory, forget)))
}

func gruForward(p unitSlot) {
	reset, keep := p.sigmoid(p.preactivation(0)), p.sigmoid(p.preactivation(1))
	fresh := p.tanh(p.add(p.get("input", 2), p.mul(reset, p.get("state", 2))))
	p.set("after", 0, p.add(fresh, p.mul(keep, p.sub(p.get("before", 0), fresh))))
	for gate, v := range []vector{reset, keep, fresh} {
		p.set("input", gate, v)
	}
}

func gruBackward(p unitSlot) {
	reset, keep, fresh, dOutput := p.get("input", 0), p.get("input", 1), p.get("input", 2), p.get("afterGradient", 0)
	dKept := p.mul(dOutput, keep)
	dFresh := p.mul(p.sub(dOutput, dKept), p.tanhSlope(fresh))
	p.setGradient(0, p.mul(p.mul(dFresh, p.get("state", 2)), p.sigmoidSlope(reset)))
	p.setGradient(1, p.mul(p.mul(dOutput, p.sub(p.get("before", 0), fresh)), p.sigmoidSlope(keep)))
	p.set("input", 2, dFresh)
	p.set("state", 2, p.mul(dFresh, reset))
	p.set("beforeGradient", 0, p.add(p.get("beforeGradient", 0), dKept))
}
