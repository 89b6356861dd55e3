package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is an instruction set, with the number of float32 in its vectors.
type isa struct {
	name  string
	lanes int
}

type vector = reg.VecVirtual

func (s isa) is512() bool { return s.lanes == 16 }
func (s isa) bytes() int  { return 4 * s.lanes }

func (s isa) vector() vector {
	if s.is512() {
		return ZMM()
	}
	return YMM()
}

func (s isa) zero() vector {
	v := s.vector()
	VXORPS(v, v, v)
	return v
}

func (s isa) broadcast(from Op) vector {
	v := s.vector()
	VBROADCASTSS(from, v)
	return v
}

var constants = map[uint32]Mem{}

func (s isa) constant(value float32) vector {
	bits := math.Float32bits(value)
	if _, ok := constants[bits]; !ok {
		constants[bits] = ConstData(fmt.Sprintf("float%08x", bits), U32(bits))
	}
	return s.broadcast(constants[bits])
}

func (s isa) scalar(param string) vector { return s.broadcast(Load(Param(param), XMM())) }

// apply emits a op b into a new vector.
func (s isa) apply(op func(...Op), a, b vector) vector {
	v := s.vector()
	op(b, a, v)
	return v
}

func (s isa) add(a, b vector) vector { return s.apply(VADDPS, a, b) }
func (s isa) sub(a, b vector) vector { return s.apply(VSUBPS, a, b) }
func (s isa) mul(a, b vector) vector { return s.apply(VMULPS, a, b) }
func (s isa) div(a, b vector) vector { return s.apply(VDIVPS, a, b) }

// sum adds v's lanes into the first.
func (s isa) sum(v vector) reg.Register {
	half := YMM()
	if s.is512() {
		VEXTRACTF64X4(U8(1), v, half)
		VADDPS(half, v.AsY(), v.AsY())
	}
	low, high := v.AsX(), half.AsX()
	VEXTRACTF128(U8(1), v.AsY(), high)
	VADDPS(high, low, low)
	VMOVHLPS(low, low, high)
	VADDPS(high, low, low)
	VMOVSHDUP(low, high)
	VADDSS(high, low, low)
	return low
}

func base(param string) reg.Register    { return Load(Param(param).Base(), GP64()) }
func length(param string) reg.Register  { return Load(Param(param).Len(), GP64()) }
func integer(param string) reg.Register { return Load(Param(param), GP64()) }

// byteStride loads a stride given in float32.
func byteStride(param string) reg.Register {
	stride := integer(param)
	SHLQ(U8(2), stride)
	return stride
}

func clone(r reg.Register) reg.Register {
	copied := GP64()
	MOVQ(r, copied)
	return copied
}

func counter() reg.Register {
	r := GP64()
	XORQ(r, r)
	return r
}

var labels int

func newLabel(name string) string {
	labels++
	return fmt.Sprintf("%s%d", name, labels)
}

// repeat emits body for i from 0 up to n, which is positive.
func repeat(n Op, body func(i reg.Register)) {
	i, loop := counter(), newLabel("repeat")
	Label(loop)
	body(i)
	INCQ(i)
	CMPQ(i, n)
	JLT(LabelRef(loop))
}
