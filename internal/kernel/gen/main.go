// Command gen writes the assembly of package kernel. Each kernel is described
// once and emitted for AVX2 and for AVX-512.
package main

import (
	"strings"

	. "github.com/mmcloughlin/avo/build"
)

func main() {
	for _, set := range []isa{{"AVX2", 8}, {"AVX512", 16}} {
		set.dot()
		set.axpy()
		set.sigmoidInPlace()
		set.adam()
		set.argMax()
		set.dotRows()
		set.moveRows("gatherRows", true, false)
		set.moveRows("scatterRows", false, true)
		set.moveRows("exchangeRows", true, true)
		set.tiles()
		set.panelRow()
		set.cells()
		set.convMax()
	}
	dotInt16()
	prefetchRows()
	encoderKernels(isa{"AVX2", 8}, isa{"AVX512", 16})
	Generate()
}

// function starts a kernel whose pointers do not escape.
func function(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	if strings.ContainsAny(signature, "[*") {
		Pragma("noescape")
	}
}

func finish() {
	VZEROUPPER()
	RET()
}
