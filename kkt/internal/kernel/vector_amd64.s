//go:build !purego

#include "textflag.h"

// EACH runs WIDE on four entries at a time and then ONE on each that is left, with
// the index in AX and the length in CX. BETWEEN runs once, between the two.
#define EACH(WIDE, BETWEEN, ONE) XORQ AX, AX; REST(WIDE, BETWEEN, ONE)

// REST is EACH from AX onwards.
#define REST(WIDE, BETWEEN, ONE) \
	MOVQ CX, DX      \
	ANDQ $~3, DX     \
	CMPQ AX, DX      \
	JEQ  between     \
wide:                \
	WIDE             \
	ADDQ $4, AX      \
	CMPQ AX, DX      \
	JLT  wide        \
between:             \
	BETWEEN          \
	CMPQ AX, CX      \
	JGE  done        \
one:                 \
	ONE              \
	INCQ AX          \
	CMPQ AX, CX      \
	JLT  one         \
done:                \
	VZEROUPPER

// WIDEST may come before REST. With AVX-512 it widens Y3, runs EIGHT on sixteen entries at a
// time, and leaves in Y0 and Y7 what those have added to their second argument.
#define WIDEST(EIGHT) \
	XORQ          AX, AX             \
	MOVQ          CX, DX             \
	ANDQ          $~15, DX           \
	JEQ           narrow             \
	CMPB          ·hasAVX512(SB), $0 \
	JEQ           narrow             \
	VBROADCASTSD  X3, Z3             \
widest:                              \
	EIGHT(0, Z0)                     \
	EIGHT(64, Z7)                    \
	ADDQ          $16, AX            \
	CMPQ          AX, DX             \
	JLT           widest             \
	VADDPD        Z7, Z0, Z0         \
	VEXTRACTF64X4 $1, Z0, Y7         \
narrow:

#define NOTHING NOP

// NO_SIGN sets all but the sign bits of Y3.
#define NO_SIGN VPCMPEQQ Y3, Y3, Y3; VPSRLQ $1, Y3, Y3

// FOLD combines the four lanes of Y0 in the first.
#define FOLD(OP) \
	VEXTRACTF128 $1, Y0, X1 \
	OP           X1, X0, X0 \
	VPERMILPD    $1, X0, X1 \
	OP           X1, X0, X0

#define SUM FOLD(VADDPD)
#define LARGEST FOLD(VMAXPD)

// A sum alternates between Y0 and Y7, so that an addition need not wait for the last.
#define ACCUMULATE(x, y) \
	VFMADD231PD x, y, Y0 \
	VMOVAPD     Y0, Y6   \
	VMOVAPD     Y7, Y0   \
	VMOVAPD     Y6, Y7

#define START_SUM VXORPD Y0, Y0, Y0; VXORPD Y7, Y7, Y7
#define END_SUM VADDPD Y7, Y0, Y0; SUM

#define DOT8(at, sum) VMOVUPD at(SI)(AX*8), Z2; VFMADD231PD at(DI)(AX*8), Z2, sum
#define DOT4 VMOVUPD (SI)(AX*8), Y2; ACCUMULATE((DI)(AX*8), Y2)
#define DOT1 VMOVSD (SI)(AX*8), X2; VFMADD231SD (DI)(AX*8), X2, X0

TEXT ·dotAVX2(SB), NOSPLIT, $0-56
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	MOVQ y_base+24(FP), DI
	START_SUM
	WIDEST(DOT8)
	REST(DOT4, END_SUM, DOT1)
	MOVSD X0, ret+48(FP)
	RET

#define MAX4 VANDPD (SI)(AX*8), Y3, Y2; VMAXPD Y0, Y2, Y0
#define MAX1 VMOVSD (SI)(AX*8), X2; VANDPD X2, X3, X2; VMAXSD X0, X2, X0

TEXT ·maxAbsAVX2(SB), NOSPLIT, $0-32
	MOVQ     x_base+0(FP), SI
	MOVQ     x_len+8(FP), CX
	VXORPD   Y0, Y0, Y0
	NO_SIGN
	EACH(MAX4, LARGEST, MAX1)
	MOVSD    X0, ret+24(FP)
	RET

#define SCALE8(at, sum) VMULPD at(SI)(AX*8), Z3, Z2; VMOVUPD Z2, at(DI)(AX*8)
#define SCALE4 VMULPD (SI)(AX*8), Y3, Y2; VMOVUPD Y2, (DI)(AX*8)
#define SCALE1 VMULSD (SI)(AX*8), X3, X2; VMOVSD X2, (DI)(AX*8)

TEXT ·scaleAVX2(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	VBROADCASTSD a+24(FP), Y3
	MOVQ         x_base+32(FP), SI
	WIDEST(SCALE8)
	REST(SCALE4, NOTHING, SCALE1)
	RET

#define ADD8(at, sum) VMOVUPD at(BX)(AX*8), Z2; VFMADD231PD at(SI)(AX*8), Z3, Z2; VMOVUPD Z2, at(DI)(AX*8)
#define ADD4 VMOVUPD (BX)(AX*8), Y2; VFMADD231PD (SI)(AX*8), Y3, Y2; VMOVUPD Y2, (DI)(AX*8)
#define ADD1 VMOVSD (BX)(AX*8), X2; VFMADD231SD (SI)(AX*8), X3, X2; VMOVSD X2, (DI)(AX*8)

TEXT ·addScaledAVX2(SB), NOSPLIT, $0-80
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         y_base+24(FP), BX
	VBROADCASTSD a+48(FP), Y3
	MOVQ         x_base+56(FP), SI
	WIDEST(ADD8)
	REST(ADD4, NOTHING, ADD1)
	RET

#define MULTIPLY8(at, sum) VMOVUPD at(R8)(AX*8), Z3; SCALE8(at, sum)
#define MULTIPLY4 VMOVUPD (R8)(AX*8), Y3; SCALE4
#define MULTIPLY1 VMOVSD (R8)(AX*8), X3; SCALE1

TEXT ·multiplyAVX2(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ a_base+24(FP), R8
	MOVQ x_base+48(FP), SI
	WIDEST(MULTIPLY8)
	REST(MULTIPLY4, NOTHING, MULTIPLY1)
	RET

#define PRODUCT4 VMOVUPD (SI)(AX*8), Y2; VMULPD (BX)(AX*8), Y2, Y2; VMAXPD Y0, Y2, Y0
#define PRODUCT1 VMOVSD (SI)(AX*8), X2; VMULSD (BX)(AX*8), X2, X2; VMAXSD X0, X2, X0

TEXT ·maxProductAVX2(SB), NOSPLIT, $0-56
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	MOVQ   y_base+24(FP), BX
	VXORPD Y0, Y0, Y0
	EACH(PRODUCT4, LARGEST, PRODUCT1)
	MOVSD  X0, ret+48(FP)
	RET

// Only the few entries that may set a record are divided.
#define RATIO4 \
	VMOVUPD (SI)(AX*8), Y2     \
	VMULPD  (BX)(AX*8), Y0, Y6 \
	VCMPPD  $0x1e, Y6, Y2, Y6  \
	VTESTPD Y6, Y6             \
	JEQ     lower              \
	VDIVPD  (BX)(AX*8), Y2, Y2 \
	VMAXPD  Y0, Y2, Y0         \
lower:

#define RATIO1 VMOVSD (SI)(AX*8), X2; VDIVSD (BX)(AX*8), X2, X2; VMAXSD X0, X2, X0

TEXT ·maxRatioAVX2(SB), NOSPLIT, $0-56
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	MOVQ   y_base+24(FP), BX
	VXORPD Y0, Y0, Y0
	EACH(RATIO4, LARGEST, RATIO1)
	MOVSD  X0, ret+48(FP)
	RET

#define ROOT8(at, sum) VANDPD at(SI)(AX*8), Z3, Z2; VSQRTPD Z2, Z2; VBROADCASTSD X4, Z4; VDIVPD Z2, Z4, Z2; VMOVUPD Z2, at(DI)(AX*8)
#define ROOT4 VANDPD (SI)(AX*8), Y3, Y2; VSQRTPD Y2, Y2; VDIVPD Y2, Y4, Y2; VMOVUPD Y2, (DI)(AX*8)
#define ROOT1 VMOVSD (SI)(AX*8), X2; VANDPD X2, X3, X2; VSQRTSD X2, X2, X2; VDIVSD X2, X4, X2; VMOVSD X2, (DI)(AX*8)

TEXT ·inverseRootAVX2(SB), NOSPLIT, $0-48
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	NO_SIGN
	MOVQ         $0x3ff0000000000000, AX // 1.0
	VMOVQ        AX, X4
	VBROADCASTSD X4, Y4
	WIDEST(ROOT8)
	REST(ROOT4, NOTHING, ROOT1)
	RET

#define ADD_DOT8(at, sum) \
	VMOVUPD     at(DI)(AX*8), Z2     \
	VADDPD      at(SI)(AX*8), Z2, Z2 \
	VMOVUPD     Z2, at(DI)(AX*8)     \
	VFMADD231PD at(BX)(AX*8), Z2, sum

#define ADD_DOT4 \
	VMOVUPD (DI)(AX*8), Y2     \
	VADDPD  (SI)(AX*8), Y2, Y2 \
	VMOVUPD Y2, (DI)(AX*8)     \
	ACCUMULATE((BX)(AX*8), Y2)

#define ADD_DOT1 \
	VMOVSD      (DI)(AX*8), X2     \
	VADDSD      (SI)(AX*8), X2, X2 \
	VMOVSD      X2, (DI)(AX*8)     \
	VFMADD231SD (BX)(AX*8), X2, X0

TEXT ·addDotAVX2(SB), NOSPLIT, $0-80
	MOVQ q_base+0(FP), DI
	MOVQ q_len+8(FP), CX
	MOVQ t_base+24(FP), SI
	MOVQ p_base+48(FP), BX
	START_SUM
	WIDEST(ADD_DOT8)
	REST(ADD_DOT4, END_SUM, ADD_DOT1)
	MOVSD X0, ret+72(FP)
	RET

#define STEP8(at, sum) \
	ADD8(at, sum)                     \
	VMOVUPD      at(R8)(AX*8), Z2     \
	VFNMADD231PD at(R9)(AX*8), Z3, Z2 \
	VMOVUPD      Z2, at(R8)(AX*8)     \
	VFMADD231PD  Z2, Z2, sum

#define STEP4 \
	ADD4                            \
	VMOVUPD      (R8)(AX*8), Y2     \
	VFNMADD231PD (R9)(AX*8), Y3, Y2 \
	VMOVUPD      Y2, (R8)(AX*8)     \
	ACCUMULATE(Y2, Y2)

#define STEP1 \
	ADD1                            \
	VMOVSD       (R8)(AX*8), X2     \
	VFNMADD231SD (R9)(AX*8), X3, X2 \
	VMOVSD       X2, (R8)(AX*8)     \
	VFMADD231SD  X2, X2, X0

TEXT ·stepAVX2(SB), NOSPLIT, $0-112
	MOVQ         x_base+0(FP), DI
	MOVQ         DI, BX
	MOVQ         x_len+8(FP), CX
	MOVQ         r_base+24(FP), R8
	VBROADCASTSD a+48(FP), Y3
	MOVQ         t_base+56(FP), SI
	MOVQ         q_base+80(FP), R9
	START_SUM
	WIDEST(STEP8)
	REST(STEP4, END_SUM, STEP1)
	MOVSD        X0, ret+104(FP)
	RET

// ROWS keeps count entries of y in registers while it goes through the columns, for
// as long as that many are left.
#define ROWS(count, top, column, next, LOAD, SUBTRACT, STORE) \
top:                      \
	CMPQ CX, $count       \
	JLT  next             \
	LOAD                  \
	MOVQ SI, AX           \
	MOVQ BX, DX           \
	MOVQ R10, R11         \
column:                   \
	VBROADCASTSD (DX), Y8 \
	SUBTRACT              \
	ADDQ R8, AX           \
	ADDQ R9, DX           \
	DECQ R11              \
	JNE  column           \
	STORE                 \
	ADDQ $(8*count), DI   \
	ADDQ $(8*count), SI   \
	SUBQ $count, CX       \
	JMP  top              \
next:

#define LOAD(at, y) VMOVUPD at(DI), y
#define SUBTRACT(at, y) VFNMADD231PD at(AX), Y8, y
#define STORE(at, y) VMOVUPD y, at(DI)
#define ON4(OP) OP(0, Y0)
#define ON16(OP) OP(0, Y0); OP(32, Y1); OP(64, Y2); OP(96, Y3)
#define ON32(OP) ON16(OP); OP(128, Y4); OP(160, Y5); OP(192, Y6); OP(224, Y7)
#define LOAD1 VMOVSD (DI), X0
#define SUBTRACT1 VFNMADD231SD (AX), X8, X0
#define STORE1 VMOVSD X0, (DI)

TEXT ·subtractColumnsAVX2(SB), NOSPLIT, $0-64
	MOVQ y_base+0(FP), DI
	MOVQ y_len+8(FP), CX
	MOVQ a+24(FP), SI
	MOVQ stride+32(FP), R8
	MOVQ x+40(FP), BX
	MOVQ step+48(FP), R9
	MOVQ columns+56(FP), R10
	SHLQ $3, R8
	SHLQ $3, R9
	ROWS(32, top32, column32, next32, ON32(LOAD), ON32(SUBTRACT), ON32(STORE))
	ROWS(16, top16, column16, next16, ON16(LOAD), ON16(SUBTRACT), ON16(STORE))
	ROWS(4, top4, column4, next4, ON4(LOAD), ON4(SUBTRACT), ON4(STORE))
	ROWS(1, top1, column1, next1, LOAD1, SUBTRACT1, STORE1)
	VZEROUPPER
	RET

#define DOTS(OP, x, a, b, c, d) \
	OP (DI)(AX*8), x, a  \
	OP (R8)(AX*8), x, b  \
	OP (R9)(AX*8), x, c  \
	OP (R10)(AX*8), x, d

#define DOTS4 VMOVUPD (SI)(AX*8), Y4; DOTS(VFMADD231PD, Y4, Y0, Y1, Y2, Y3)
#define DOTS1 VMOVSD (SI)(AX*8), X4; DOTS(VFMADD231SD, X4, X0, X1, X2, X3)

// The lanes of four sums fold into Y5, and the sums start again for the entries that are left.
#define FOLD_DOTS \
	VHADDPD    Y1, Y0, Y0        \
	VHADDPD    Y3, Y2, Y2        \
	VPERM2F128 $0x21, Y2, Y0, Y1 \
	VBLENDPD   $12, Y2, Y0, Y0   \
	VADDPD     Y1, Y0, Y5        \
	VMOVUPD    (BX), Y4          \
	VSUBPD     Y5, Y4, Y5        \
	VMOVUPD    Y5, (BX)          \
	ZERO_DOTS

#define ZERO_DOTS VXORPD Y0, Y0, Y0; VXORPD Y1, Y1, Y1; VXORPD Y2, Y2, Y2; VXORPD Y3, Y3, Y3

TEXT ·subtractDotsAVX2(SB), NOSPLIT, $0-48
	MOVQ y+0(FP), BX
	MOVQ a+8(FP), DI
	MOVQ stride+16(FP), AX
	MOVQ x_base+24(FP), SI
	MOVQ x_len+32(FP), CX
	LEAQ (DI)(AX*8), R8
	LEAQ (R8)(AX*8), R9
	LEAQ (R9)(AX*8), R10
	ZERO_DOTS
	EACH(DOTS4, FOLD_DOTS, DOTS1)
	VUNPCKLPD   X1, X0, X0
	VUNPCKLPD   X3, X2, X2
	VINSERTF128 $1, X2, Y0, Y0
	VMOVUPD     (BX), Y4
	VSUBPD      Y0, Y4, Y4
	VMOVUPD     Y4, (BX)
	VZEROUPPER
	RET

TEXT ·prefetch(SB), NOSPLIT, $0-24
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX

line:
	PREFETCHT1 (SI)
	ADDQ       $64, SI
	SUBQ       $8, CX
	JGT        line
	RET
