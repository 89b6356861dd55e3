package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rowAddress returns table + rows[i]·stride.
func rowAddress(table, rows, i, stride reg.Register) reg.Register {
	row := GP64()
	MOVLQSX(Mem{Base: rows, Index: i, Scale: 4}, row)
	IMULQ(stride, row)
	ADDQ(table, row)
	return row
}

const rowsSignature = "func(x, table []float32, stride int, rows []int32, each []float32)"

func (s isa) dotRows() {
	function("dotRows"+s.name, rowsSignature)
	x, n, table, stride, rows, each := base("x"), length("x"), base("table"), byteStride("stride"), base("rows"), base("each")
	repeat(length("rows"), func(i reg.Register) {
		VMOVSS(s.dotProduct(x, rowAddress(table, rows, i, stride), n), Mem{Base: each, Index: i, Scale: 4})
	})
	finish()
}

// moveRows adds weighted rows to x, weighted copies of x to rows, or both.
func (s isa) moveRows(name string, gather, scatter bool) {
	function(name+s.name, rowsSignature)
	x, table, stride, rows, count, each := base("x"), base("table"), byteStride("stride"), base("rows"), length("rows"), base("each")
	s.sweep(length("x"), 4, func(slots []slot) {
		before, sums := make([]vector, len(slots)), make([]vector, len(slots))
		for j, p := range slots {
			if scatter {
				before[j] = p.load(x)
			}
			if gather {
				sums[j] = p.load(x)
			}
		}
		repeat(count, func(i reg.Register) {
			row, weight := rowAddress(table, rows, i, stride), s.broadcast(Mem{Base: each, Index: i, Scale: 4})
			for j, p := range slots {
				v := p.load(row)
				if gather {
					VFMADD231PS(weight, v, sums[j])
				}
				if scatter {
					VFMADD231PS(weight, before[j], v)
					p.store(row, v)
				}
			}
		})
		if gather {
			for j, p := range slots {
				p.store(x, sums[j])
			}
		}
	})
	finish()
}

func prefetchRows() {
	function("prefetchRowsAMD64", "func(table *byte, stride int, rows []int32)")
	table, stride, rows := integer("table"), integer("stride"), base("rows")
	repeat(length("rows"), func(i reg.Register) {
		line, end := rowAddress(table, rows, i, stride), GP64()
		LEAQ(Mem{Base: line, Index: stride, Scale: 1}, end)
		ANDQ(I8(-64), line)
		Label("line")
		PREFETCHT0(Mem{Base: line})
		ADDQ(U8(64), line)
		CMPQ(line, end)
		JCS(LabelRef("line"))
	})
	RET()
}
