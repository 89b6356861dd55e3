package kernel

import "golang.org/x/sys/cpu"

var avx2 = kernels{
	name: "AVX2",
	dot:  dotAVX2, axpy: axpyAVX2, sigmoid: sigmoidAVX2, adam: adamAVX2, argMax: argMaxAVX2,
	dotRows: dotRowsAVX2, gatherRows: gatherRowsAVX2, scatterRows: scatterRowsAVX2, exchangeRows: exchangeRowsAVX2,
	multiply: (&tiling{
		wideCols: 16, wide: tiles{wideTile6AVX2, wideTile4AVX2, wideTile2AVX2, wideTile1AVX2},
		narrowCols: 8, narrow: tiles{narrowTile6AVX2, narrowTile4AVX2, narrowTile2AVX2, narrowTile1AVX2},
	}).multiply,
	lstm: cellKernels{lstmForwardAVX2, lstmBackwardAVX2}, gru: cellKernels{gruForwardAVX2, gruBackwardAVX2},
	panelRow: panelRowAVX2,
	convMax:  convMaxAVX2, dotInt16: inBlocks(16, dotInt16BlocksAVX2), prefetch: prefetchRowsAMD64,
}

var avx512 = kernels{
	name: "AVX512",
	dot:  dotAVX512, axpy: axpyAVX512, sigmoid: sigmoidAVX512, adam: adamAVX512, argMax: argMaxAVX512,
	dotRows: dotRowsAVX512, gatherRows: gatherRowsAVX512, scatterRows: scatterRowsAVX512, exchangeRows: exchangeRowsAVX512,
	multiply: (&tiling{
		wideCols: 64, wide: tiles{wideTile6AVX512, wideTile4AVX512, wideTile2AVX512, wideTile1AVX512},
		narrowCols: 16, narrow: tiles{narrowTile6AVX512, narrowTile4AVX512, narrowTile2AVX512, narrowTile1AVX512},
	}).multiply,
	lstm: cellKernels{lstmForwardAVX512, lstmBackwardAVX512}, gru: cellKernels{gruForwardAVX512, gruBackwardAVX512},
	panelRow: panelRowAVX512,
	convMax:  convMaxAVX512, dotInt16: inBlocks(16, dotInt16BlocksAVX2), prefetch: prefetchRowsAMD64,
}

// supported lists the sets that this processor runs, fastest first.
func supported() []kernels {
	switch x86 := &cpu.X86; {
	case !x86.HasAVX2 || !x86.HasFMA:
		return []kernels{portable}
	case !x86.HasAVX512F || !x86.HasAVX512BW || !x86.HasAVX512DQ || !x86.HasAVX512VL || !x86.HasBMI2:
		return []kernels{avx2, portable}
	}
	return []kernels{avx512, avx2, portable}
}
