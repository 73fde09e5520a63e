//go:build !purego

#include "textflag.h"

// A column of a block is loaded with the entry after it, in the lane that x keeps at zero.

TEXT ·forwardAVX2(SB), NOSPLIT, $0-96
	MOVQ x_base+0(FP), DI
	MOVQ ptr_base+24(FP), R8
	MOVQ ptr_len+32(FP), CX
	MOVQ ind_base+48(FP), BX
	MOVQ val_base+72(FP), SI
	MOVQ DI, R9               // x for the column
	XORL AX, AX               // the block

column:
	DECQ         CX
	JEQ          done
	VBROADCASTSD (R9), Y0
	VBROADCASTSD 8(R9), Y1
	VBROADCASTSD 16(R9), Y2
	ADDQ         $32, R9
	ADDQ         $4, R8

block:
	CMPL         AX, (R8)
	JGE          column
	PREFETCHT0   2048(SI)
	MOVL         (BX)(AX*4), DX
	SHLQ         $5, DX
	VMULPD       (SI), Y0, Y3
	VFMADD231PD  24(SI), Y1, Y3
	VFMADD231PD  48(SI), Y2, Y3
	VMOVUPD      (DI)(DX*1), Y4
	VSUBPD       Y3, Y4, Y3
	VBLENDPD     $8, Y4, Y3, Y3
	VMOVUPD      Y3, (DI)(DX*1)
	ADDQ         $72, SI
	INCL         AX
	JMP          block

done:
	VZEROUPPER
	RET

TEXT ·backwardAVX2(SB), NOSPLIT, $0-96
	MOVQ   x_base+0(FP), DI
	MOVQ   x_len+8(FP), R9
	MOVQ   ptr_base+24(FP), R8
	MOVQ   ptr_len+32(FP), CX
	MOVQ   ind_base+48(FP), BX
	MOVQ   ind_len+56(FP), AX  // the end of the blocks that are left
	MOVQ   val_base+72(FP), SI
	LEAQ   (DI)(R9*8), R9
	LEAQ   (AX)(AX*8), DX
	LEAQ   (SI)(DX*8), SI
	VXORPD Y5, Y5, Y5

column:
	DECQ   CX
	JEQ    done
	SUBQ   $32, R9
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2

block:
	CMPL        AX, -4(R8)(CX*4)
	JLE         sum
	DECL        AX
	SUBQ        $72, SI
	PREFETCHT0  -2048(SI)
	MOVL        (BX)(AX*4), DX
	SHLQ        $5, DX
	VMOVUPD     (DI)(DX*1), Y3
	VFMADD231PD (SI), Y3, Y0
	VFMADD231PD 24(SI), Y3, Y1
	VFMADD231PD 48(SI), Y3, Y2
	JMP         block

sum:
	VHADDPD    Y1, Y0, Y0
	VHADDPD    Y5, Y2, Y2
	VPERM2F128 $0x21, Y2, Y0, Y1
	VBLENDPD   $12, Y2, Y0, Y0
	VADDPD     Y1, Y0, Y0
	VMOVUPD    (R9), Y1
	VSUBPD     Y0, Y1, Y0
	VMOVUPD    Y0, (R9)
	JMP        column

done:
	VZEROUPPER
	RET
