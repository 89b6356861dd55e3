package kernel

import "golang.org/x/sys/cpu"

// supported lists the sets that this processor runs, fastest first. NEON covers
// the integer kernels, which serve the bundled models.
func supported() []kernels {
	neon := portable
	neon.name = "NEON"
	neon.convMax, neon.dotInt16, neon.prefetch = convMaxNEON, inBlocks(8, dotInt16BlocksNEON), prefetchRowsARM64
	return []kernels{neon, portable}
}

func supportedEncoders() []encoderKernels {
	neon := portableEncoder
	neon.name = "NEON"
	if cpu.ARM64.HasASIMDDP {
		neon.int8Tiles = []int8Tile{int8TileNEON}
	}
	return []encoderKernels{neon, portableEncoder}
}

//go:noescape
func convMaxNEON(out []int16, table []int8, width int, rows []int32, bias []int16)

//go:noescape
func dotInt16BlocksNEON(x, y []int16) int64

//go:noescape
func prefetchRowsARM64(table *byte, stride int, rows []int32)

//go:noescape
func int8TileNEON(c *float32, a *uint8, b, ahead *int8, rowTerms *float32, columnTerms *int32, quads, cStride int)
