//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A row goes through in pieces of eight entries, so a short one takes no branch.
//
//	CX the row, R12 its new number, R13 the size of the upper triangle, AX to R9 its entries
//	Z16 the row, Z17 the order, Z18 to Z20 the hash's constants, Z21 all but the sign bit
//	Z22 the balance, Z23 NaN in the lanes that have seen no finite number, Z24 −1, Z25 1
TEXT ·splitAVX512(SB), NOSPLIT, $0-9
	MOVQ         s+0(FP), DI
	MOVQ         Split_Ind(DI), SI
	MOVQ         Split_Val(DI), R8
	MOVQ         Split_Index(DI), R10
	MOVQ         (Split_Ptr+8)(DI), R11
	DECQ         R11
	VPBROADCASTQ R11, Z17
	VPBROADCASTQ Split_Keys(DI), Z18
	MOVQ         $const_hashFactor, AX
	VPBROADCASTQ AX, Z19
	MOVQ         (Split_Keys+8)(DI), AX
	ORQ          $1, AX
	VPBROADCASTQ AX, Z20
	VPTERNLOGQ   $0xff, Z24, Z24, Z24
	VPSRLQ       $1, Z24, Z21
	VPSRLQ       $63, Z24, Z25
	VPXORQ       Z22, Z22, Z22
	VPXORQ       Z23, Z23, Z23
	VPXORQ       Z26, Z26, Z26
	VMOVDQA64    Z24, Z16
	MOVQ         $-1, CX
	XORL         R13, R13
	XORL         R14, R14                // the count of stored diagonals

row:
	INCQ      CX
	CMPQ      CX, R11
	JGE       done
	VPADDQ    Z25, Z16, Z16
	MOVQ      Split_Ptr(DI), BX
	MOVQ      (BX)(CX*8), AX
	MOVQ      8(BX)(CX*8), R9
	MOVQ      CX, R12
	TESTQ     R10, R10
	JEQ       numbered
	MOVLQSX   (R10)(CX*4), R12

numbered:
	VPXORQ    Z8, Z8, Z8    // the magnitudes
	VPXORQ    Z9, Z9, Z9    // the diagonal, in some lane
	VMOVDQA64 Z24, Z10      // the columns of the last piece

piece:
	LEAQ        const_SplitSlack(R13), BX
	CMPQ        BX, (Split_UpperInd+8)(DI)
	JGT         refuse
	MOVQ        R9, DX
	SUBQ        AX, DX
	MOVL        $8, BX
	CMPQ        DX, BX
	CMOVQGT     BX, DX
	MOVL        $0xff, BX
	BZHIL       DX, BX, BX
	KMOVB       BX, K1                   // the entries
	PREFETCHT0  2048(SI)(AX*8)           // the processor does not run ahead of masked loads
	PREFETCHT0  2048(R8)(AX*8)
	VMOVDQU64.Z (SI)(AX*8), K1, Z0
	VMOVUPD.Z   (R8)(AX*8), K1, Z1
	VALIGNQ     $7, Z10, Z0, Z2
	VMOVDQA64   Z0, Z10
	VPCMPQ      $2, Z2, Z0, K1, K2       // not above the column before
	VPCMPQ      $5, Z17, Z0, K1, K3      // not below the order
	KORTESTB    K2, K3
	JNE         refuse
	VMULPD      Z26, Z1, Z2
	VPORQ       Z2, Z23, Z23
	VPCMPQ      $1, Z16, Z0, K1, K2      // left of the diagonal
	VPCMPQ      $6, Z16, Z0, K1, K3      // right of it
	VPCMPQ      $0, Z16, Z0, K1, K4      // on it

	VPMINSQ    Z16, Z0, Z2
	VPMAXSQ    Z16, Z0, Z3
	VPSLLQ     $32, Z3, Z3
	VPTERNLOGQ $0x96, Z18, Z3, Z2
	VPMULLQ    Z19, Z2, Z2
	VPXORQ     Z1, Z2, Z2
	VPSRLQ     $32, Z2, Z3
	VPXORQ     Z3, Z2, Z2
	VPMULLQ    Z20, Z2, Z2
	VPSRLQ     $29, Z2, Z3
	VPXORQ     Z3, Z2, Z2
	VPSUBQ     Z2, Z26, K2, Z2
	KORB       K2, K3, K2
	VPADDQ     Z2, Z22, K2, Z22

	VPMOVQD Z0, Y4
	TESTQ   R10, R10
	JEQ     copy
	TESTQ   R12, R12
	JLT     next
	MOVQ    Split_Touched(DI), BX
	CMPB    (BX)(CX*1), $0
	JEQ     copy

	VPXOR      Y5, Y5, Y5
	KMOVB      K2, K5
	VPGATHERDD (R10)(Y4*4), K5, Y5
	VPCMPD     $6, Y24, Y5, K2, K2
	KANDB      K2, K3, K3

copy:
	VMOVAPD       Z1, K4, Z9
	KMOVB         K4, BX
	POPCNTL       BX, BX
	ADDQ          BX, R14
	VPANDQ        Z21, Z1, Z2
	VADDPD        Z2, Z8, K2, Z8
	VPCOMPRESSD.Z Y4, K3, Y4
	VCOMPRESSPD.Z Z1, K3, Z1
	MOVQ          Split_UpperInd(DI), BX
	VMOVDQU       Y4, (BX)(R13*4)
	MOVQ          Split_UpperVal(DI), BX
	VMOVUPD       Z1, (BX)(R13*8)
	KMOVB         K3, BX
	POPCNTL       BX, BX
	ADDQ          BX, R13

next:
	ADDQ  $8, AX
	CMPQ  AX, R9
	JLT   piece
	TESTQ R12, R12
	JLT   row

	// Both sums fold at once: the coupling in the even lanes, and the diagonal in the odd.
	VUNPCKLPD     Z9, Z8, Z2
	VUNPCKHPD     Z9, Z8, Z3
	VADDPD        Z3, Z2, Z2
	VEXTRACTF64X4 $1, Z2, Y3
	VADDPD        Y3, Y2, Y2
	VEXTRACTF128  $1, Y2, X3
	VADDPD        X3, X2, X2
	VMULPD        X26, X2, X3
	VPORQ         Z3, Z23, Z23
	MOVQ          Split_Coupling(DI), BX
	VMOVLPD       X2, (BX)(R12*8)
	MOVQ          Split_Diagonal(DI), BX
	VMOVHPD       X2, (BX)(R12*8)
	MOVQ          Split_UpperPtr(DI), BX
	MOVL          R13, 4(BX)(R12*4)
	VCMPPD        $0x1e, X26, X2, K2
	KMOVB         K2, BX
	SHRL          $1, BX
	ADDQ          BX, Split_Positive(DI)
	JMP           row

done:
	MOVQ          R14, Split_Stored(DI)
	VEXTRACTI64X4 $1, Z22, Y0
	VPADDQ        Y22, Y0, Y0
	VEXTRACTI128  $1, Y0, X1
	VPADDQ        X1, X0, X0
	VMOVQ         X0, AX
	VPEXTRQ       $1, X0, BX
	ADDQ          BX, AX
	MOVQ          AX, Split_Balance(DI)
	VCMPPD        $3, Z23, Z23, K1
	KORTESTB      K1, K1
	SETEQ         ret+8(FP)
	VZEROUPPER
	RET

refuse:
	MOVB $0, ret+8(FP)
	VZEROUPPER
	RET
