//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// FINISH combines the four lanes of a register, whose lower half is x, in a field of the Judge.
#define FINISH(OP, y, x, field) \
	VEXTRACTF128 $1, y, X0 \
	OP           x, X0, X0 \
	VPERMILPD    $1, X0, X1 \
	OP           X1, X0, X0 \
	VMOVSD       X0, field(DI)

// RECORD raises the record to top / bottom. Only the few entries that may set one are divided.
#define RECORD(record, top, bottom, lower) \
	VMULPD  bottom, record, Y5 \
	VCMPPD  $0x1e, Y5, top, Y5 \
	VTESTPD Y5, Y5             \
	JEQ     lower              \
	VDIVPD  bottom, top, Y5    \
	VMAXPD  record, Y5, record \
lower:

// The rows are a multiple of four, and not none.
//
//	Y6 all but the sign bit, Y7 Farthest, Y8 Strongest, Y9 Unit
//	Y10 Size, Y11 Residuals, Y12 Loads, Y13 LargestTerm, Y14 Strict, Y15 Backward
TEXT ·judgeAVX2(SB), NOSPLIT, $0-16
	MOVQ         j+0(FP), DI
	MOVQ         rows+8(FP), CX
	MOVQ         Judge_R(DI), R8
	MOVQ         Judge_Terms(DI), R9
	MOVQ         Judge_X(DI), SI
	MOVQ         Judge_B(DI), BX
	MOVQ         Judge_Diagonal(DI), DX
	MOVQ         Judge_Coupling(DI), R10
	MOVQ         Judge_Scale(DI), R11
	VPCMPEQQ     Y6, Y6, Y6
	VPSRLQ       $1, Y6, Y6
	VBROADCASTSD Judge_Farthest(DI), Y7
	VBROADCASTSD Judge_Strongest(DI), Y8
	VBROADCASTSD Judge_Unit(DI), Y9
	VXORPD       Y10, Y10, Y10
	VXORPD       Y11, Y11, Y11
	VXORPD       Y12, Y12, Y12
	VXORPD       Y13, Y13, Y13
	VXORPD       Y14, Y14, Y14
	VXORPD       Y15, Y15, Y15
	XORL         AX, AX

four:
	VMOVUPD     (DX)(AX*8), Y4       // the diagonal
	VMOVUPD     (SI)(AX*8), Y0
	VMOVUPD     (BX)(AX*8), Y3       // b
	VMULPD      Y4, Y0, Y2           // a_ii x_i
	VFMADD231PD Y2, Y0, Y10
	VADDPD      (R8)(AX*8), Y2, Y0
	VSUBPD      Y0, Y3, Y0           // r
	VMOVUPD     Y0, (R8)(AX*8)
	VANDPD      Y6, Y2, Y2
	VANDPD      Y6, Y3, Y1
	VADDPD      Y2, Y1, Y1
	VADDPD      (R9)(AX*8), Y1, Y1   // the terms
	VMOVUPD     Y1, (R9)(AX*8)
	VMAXPD      Y13, Y1, Y13
	VMULPD      Y9, Y0, Y2
	VFMADD231PD Y2, Y2, Y11
	VMULPD      Y9, Y3, Y3
	VFMADD231PD Y3, Y3, Y12
	VANDPD      Y6, Y0, Y0
	RECORD(Y14, Y0, Y1, strict)
	VANDPD      Y6, Y4, Y4
	VADDPD      (R10)(AX*8), Y4, Y4
	VFMADD213PD Y1, Y7, Y4
	RECORD(Y15, Y0, Y4, farthest)
	VMOVUPD     (R11)(AX*8), Y2
	VMULPD      Y2, Y0, Y0
	VFMADD213PD Y8, Y2, Y1
	RECORD(Y15, Y0, Y1, strongest)
	ADDQ        $4, AX
	CMPQ        AX, CX
	JLT         four

	FINISH(VADDPD, Y10, X10, Judge_Size)
	FINISH(VADDPD, Y11, X11, Judge_Residuals)
	FINISH(VADDPD, Y12, X12, Judge_Loads)
	FINISH(VMAXPD, Y13, X13, Judge_LargestTerm)
	FINISH(VMAXPD, Y14, X14, Judge_Strict)
	FINISH(VMAXPD, Y15, X15, Judge_Backward)
	VZEROUPPER
	RET
