#include "textflag.h"

// Go's assembler lacks these. The operands are register numbers, result first.
#define VECTOR3(code, d, n, m) WORD $((code) | (m)<<16 | (n)<<5 | (d))
#define SADDW_8H(d, n, m)  VECTOR3(0x0E201000, d, n, m)
#define SADDW2_8H(d, n, m) VECTOR3(0x4E201000, d, n, m)
#define SMAX_8H(d, n, m)   VECTOR3(0x4E606400, d, n, m)
#define SQADD_8H(d, n, m)  VECTOR3(0x4E600C00, d, n, m)
#define SMULL_4S(d, n, m)  VECTOR3(0x0E60C000, d, n, m)
#define SMULL2_4S(d, n, m) VECTOR3(0x4E60C000, d, n, m)
#define SADALP_2D(d, n)    VECTOR3(0x4EA06800, d, n, 0)
#define SDOT_4S(d, n, m)   VECTOR3(0x4E809400, d, n, m)
#define SCVTF_4S(d, n)     VECTOR3(0x4E21D800, d, n, 0)
#define FMUL_4S(d, n, m)   VECTOR3(0x6E20DC00, d, n, m)
#define FADD_4S(d, n, m)   VECTOR3(0x4E20D400, d, n, m)

#define SET4(from, a, b, c, d) \
	VMOV from.B16, a.B16; VMOV from.B16, b.B16; VMOV from.B16, c.B16; VMOV from.B16, d.B16

#define ADD_BYTES(low, high, bytes) SADDW_8H(low, low, bytes); SADDW2_8H(high, high, bytes)
#define KEEP_BEST(v) SMAX_8H(v, v, v+8)
#define BIAS_RELU(v) SQADD_8H(v, v, v+8); SMAX_8H(v, v, 31)
#define EACH8(op) op(0); op(1); op(2); op(3); op(4); op(5); op(6); op(7)

// func convMaxNEON(out []int16, table []int8, width int, rows []int32, bias []int16)
// For 64 filters at a time, V0-V7 hold the best sums and V8-V15 one window's.
TEXT ·convMaxNEON(SB), NOSPLIT, $0-104
	MOVD out_base+0(FP), R0
	MOVD out_len+8(FP), R1
	MOVD table_base+24(FP), R2
	MOVD width+48(FP), R3
	MOVD rows_base+56(FP), R4
	MOVD rows_len+64(FP), R5
	MOVD bias_base+80(FP), R6
	MUL  R3, R1, R7 // bytes in a row
	SUB  R3, R5, R5
	ADD  $1, R5     // windows
	MOVD $0x8000, R8
	VDUP R8, V30.H8 // the lowest int16
	VEOR V31.B16, V31.B16, V31.B16
	MOVD R1, R8     // filters left
	CBZ  R8, done

filters:
	SET4(V30, V0, V1, V2, V3)
	SET4(V30, V4, V5, V6, V7)
	MOVD $0, R9

window:
	SET4(V31, V8, V9, V10, V11)
	SET4(V31, V12, V13, V14, V15)
	ADD  R9<<2, R4, R10 // the window's rows
	MOVD R2, R11        // the block for this place in the window
	MOVD R3, R12

word:
	MOVW.P 4(R10), R13
	MADD   R13, R11, R7, R13
	VLD1   (R13), [V16.B16, V17.B16, V18.B16, V19.B16]
	ADD_BYTES(8, 9, 16)
	ADD_BYTES(10, 11, 17)
	ADD_BYTES(12, 13, 18)
	ADD_BYTES(14, 15, 19)
	ADD    R1, R11
	SUBS   $1, R12
	BNE    word

	EACH8(KEEP_BEST)
	ADD $1, R9
	CMP R5, R9
	BLT window

	VLD1.P 64(R6), [V8.H8, V9.H8, V10.H8, V11.H8]
	VLD1.P 64(R6), [V12.H8, V13.H8, V14.H8, V15.H8]
	EACH8(BIAS_RELU)
	VST1.P [V0.H8, V1.H8, V2.H8, V3.H8], 64(R0)
	VST1.P [V4.H8, V5.H8, V6.H8, V7.H8], 64(R0)
	ADD    $64, R2
	SUBS   $64, R8
	BNE    filters

done:
	RET

// func dotInt16BlocksNEON(x, y []int16) int64
TEXT ·dotInt16BlocksNEON(SB), NOSPLIT, $0-56
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	MOVD y_base+24(FP), R2
	VEOR V0.B16, V0.B16, V0.B16
	VEOR V1.B16, V1.B16, V1.B16

block:
	VLD1.P 16(R0), [V2.H8]
	VLD1.P 16(R2), [V3.H8]
	SMULL_4S(4, 2, 3)
	SMULL2_4S(5, 2, 3)
	SADALP_2D(0, 4)
	SADALP_2D(1, 5)
	SUBS   $8, R1
	BNE    block

	VADD V0.D2, V1.D2, V0.D2
	VMOV V0.D[0], R0
	VMOV V0.D[1], R1
	ADD  R1, R0
	MOVD R0, ret+48(FP)
	RET

// func prefetchRowsARM64(table *byte, stride int, rows []int32)
TEXT ·prefetchRowsARM64(SB), NOSPLIT, $0-40
	MOVD table+0(FP), R0
	MOVD stride+8(FP), R1
	MOVD rows_base+16(FP), R2
	MOVD rows_len+24(FP), R3

row:
	MOVW.P 4(R2), R4
	MADD   R4, R0, R1, R4
	ADD    R1, R4, R5
	AND    $~63, R4

line:
	PRFM (R4), PLDL1KEEP
	ADD  $64, R4
	CMP  R5, R4
	BLO  line

	SUBS $1, R3
	BNE  row
	RET

// DOT16 adds a quad's products to the sums of 16 columns.
#define DOT16(v) \
	VLD1.P 64(R2), [V16.B16, V17.B16, V18.B16, V19.B16]; \
	SDOT_4S(v, 16, 20); SDOT_4S(v+1, 17, 20); SDOT_4S(v+2, 18, 20); SDOT_4S(v+3, 19, 20)

// STORE4 turns four sums into outputs, unfused and in the order of int8TileGo.
#define STORE4(v) \
	VLD1.P 16(R5), [V16.S4]; VLD1.P 16(R7), [V17.S4]; VLD1.P 16(R8), [V18.S4]; \
	SCVTF_4S(19, v); FMUL_4S(19, 19, 20); FMUL_4S(16, 16, 21); FADD_4S(19, 19, 16); \
	FMUL_4S(19, 19, 17); FADD_4S(19, 19, 18); \
	VST1.P [V19.S4], 16(R0)
#define STORE16(v) STORE4(v); STORE4(v+1); STORE4(v+2); STORE4(v+3)

// func int8TileNEON(c *float32, a *uint8, b, ahead *int8, rowTerms *float32, columnTerms *int32, quads, cStride int)
// V0-V15 hold one row's 64 sums.
TEXT ·int8TileNEON(SB), NOSPLIT, $0-64
	MOVD  c+0(FP), R0
	MOVD  a+8(FP), R1
	MOVD  b+16(FP), R2
	MOVD  rowTerms+32(FP), R4
	MOVD  columnTerms+40(FP), R5
	MOVD  quads+48(FP), R6
	VMOVI $0x80, V30.B16
	VEOR  V31.B16, V31.B16, V31.B16
	SET4(V31, V0, V1, V2, V3)
	SET4(V31, V4, V5, V6, V7)
	SET4(V31, V8, V9, V10, V11)
	SET4(V31, V12, V13, V14, V15)

quad:
	VLD1R.P 4(R1), [V20.S4]
	VEOR    V30.B16, V20.B16, V20.B16 // less 128
	DOT16(0)
	DOT16(4)
	DOT16(8)
	DOT16(12)
	SUBS    $1, R6
	BNE     quad

	VLD2R (R4), [V20.S4, V21.S4] // step, middle
	ADD   $768, R5, R8           // panelTerms.bias
	ADD   $512, R5, R7           // panelTerms.scale
	ADD   $256, R5               // panelTerms.sum
	STORE16(0)
	STORE16(4)
	STORE16(8)
	STORE16(12)
	RET
