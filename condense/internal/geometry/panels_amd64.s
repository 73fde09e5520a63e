//go:build !purego

#include "textflag.h"

// Adds the squared differences between Y4 and eight lanes to sum.
#define ACCUMULATE(offset, difference, sum) \
	VSUBPS offset(DX), Y4, difference;         \
	VMULPS difference, difference, difference; \
	VADDPS difference, sum, sum

// func avxDistances(distances, x, panels []float32)
// Neither x nor distances is empty, and the latter's length is a multiple of 32.
TEXT ·avxDistances(SB), NOSPLIT, $0-72
	MOVQ distances_base+0(FP), DI
	MOVQ distances_len+8(FP), CX
	MOVQ x_base+24(FP), SI
	MOVQ x_len+32(FP), BX
	MOVQ panels_base+48(FP), DX

panel:
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	XORQ   AX, AX

dimension:
	VBROADCASTSS (SI)(AX*4), Y4
	ACCUMULATE(0, Y5, Y0)
	ACCUMULATE(32, Y6, Y1)
	ACCUMULATE(64, Y7, Y2)
	ACCUMULATE(96, Y8, Y3)
	ADDQ $128, DX
	INCQ AX
	CMPQ AX, BX
	JLT  dimension

	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	ADDQ    $128, DI
	SUBQ    $32, CX
	JGT     panel

	VZEROUPPER
	RET
