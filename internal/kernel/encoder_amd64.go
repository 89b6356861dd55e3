package kernel

import "golang.org/x/sys/cpu"

// supportedEncoders lists the sets that this processor runs, fastest first.
func supportedEncoders() []encoderKernels {
	narrow := encoderKernels{
		name: "AVX2",
		sum:  sumAVX2, rescale: rescaleAVX2, product: productAVX2, gelu: geluAVX2, geluSlope: geluSlopeAVX2, softmax: softmaxAVX2,
		bounds: boundsAVX2, quantise: quantiseAVX2, int8Tiles: []int8Tile{int8Tile1AVX2, int8Tile2AVX2, int8Tile3AVX2},
	}
	wide := encoderKernels{
		name: "AVX512",
		sum:  sumAVX512, rescale: rescaleAVX512, product: productAVX512, gelu: geluAVX512, geluSlope: geluSlopeAVX512, softmax: softmaxAVX512,
		bounds: boundsAVX512, quantise: quantiseAVX512, int8Tiles: narrow.int8Tiles,
	}
	if cpu.X86.HasAVX512VNNI {
		wide.int8Tiles = []int8Tile{int8Tile1AVX512, int8Tile2AVX512, int8Tile3AVX512, int8Tile4AVX512, int8Tile5AVX512, int8Tile6AVX512}
	}
	if cpu.X86.HasAVX512BF16 {
		wide.multiplyRounded = multiplyBfloat16
	}
	all := []encoderKernels{wide, narrow, portableEncoder}
	return all[len(all)-len(supported()):]
}
