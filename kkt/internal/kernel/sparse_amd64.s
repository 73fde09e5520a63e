//go:build !purego

#include "textflag.h"

// EDGE computes y[target] −= weight · x[source] for the edge that is at bytes from BX. It puts
// From in AX and To in DX. Loads are what limits a sweep, so one brings both.
#define EDGE(at, weight, source, target) \
	MOVQ         (at)(BX), DX                \
	MOVL         DX, AX                      \
	SHRQ         $32, DX                     \
	VMOVSD       (DI)(target*8), X0          \
	VFNMADD231SD (SI)(source*8), weight, X0  \
	VMOVSD       X0, (DI)(target*8)

// WEIGHTS puts those of the two edges from at onwards in X2 and X3.
#define WEIGHTS(at) VPERMILPD $15, (at)(BX), Y2; VEXTRACTF128 $1, Y2, X3

#define PUSH2(at) WEIGHTS(at); EDGE(at, X2, AX, DX); EDGE(at+16, X3, AX, DX)
#define PULL2(at) WEIGHTS(at-16); EDGE(at, X3, DX, AX); EDGE(at-16, X2, DX, AX)

// SWEEP goes through CX edges, step bytes at a time. FIRST comes before each four.
#define SWEEP(step, source, target, FIRST, TWO) \
four:                           \
	SUBQ       $4, CX           \
	JLT        rest             \
	FIRST                       \
	PREFETCHT0 (96*step)(BX)    \
	TWO(0)                      \
	TWO(2*step)                 \
	ADDQ       $(4*step), BX    \
	JMP        four             \
rest:                           \
	ADDQ       $4, CX           \
one:                            \
	DECQ       CX               \
	JLT        done             \
	VMOVSD     8(BX), X2        \
	EDGE(0, X2, source, target) \
	ADDQ       $(step), BX      \
	JMP        one              \
done:                           \
	VZEROUPPER

TEXT ·pushAVX2(SB), NOSPLIT, $0-72
	MOVQ y_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ edges_base+48(FP), BX
	MOVQ edges_len+56(FP), CX
	SWEEP(16, AX, DX, NOP, PUSH2)
	RET

// FIND_RUN leaves the sweep where the next four edges seem to come from one node.
#define FIND_RUN MOVL (BX), DX; CMPL DX, -48(BX); JEQ run

TEXT ·pullAVX2(SB), NOSPLIT, $0-72
	MOVQ y_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ edges_base+48(FP), BX
	MOVQ edges_len+56(FP), CX
	LEAQ (CX)(CX*1), AX
	LEAQ -16(BX)(AX*8), BX
	SWEEP(-16, DX, AX, FIND_RUN, PULL2)
	RET

	// The edges of one node each wait for the last, and through a register that takes less time.
run:
	ADDQ   $4, CX
	VMOVSD (DI)(DX*8), X0

more:
	MOVL         4(BX), AX
	VMOVSD       (SI)(AX*8), X1
	VFNMADD231SD 8(BX), X1, X0
	SUBQ         $16, BX
	DECQ         CX
	JEQ          store
	CMPL         DX, (BX)
	JEQ          more

store:
	VMOVSD X0, (DI)(DX*8)
	JMP    four

// Four entries go at once if their indices are consecutive. The loop starts from the
// end, which the columns of a triangle share, so its branches repeat from call to call.
TEXT ·scatterAddAVX2(SB), NOSPLIT, $0-48
	MOVQ y+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ index_base+16(FP), BX
	MOVQ index_len+24(FP), CX
	MOVQ offset+40(FP), AX
	SHLQ $3, AX
	SUBQ AX, DI

#define ADD_ONE(back) \
	MOVL   (-4*back)(BX)(CX*4), AX     \
	VMOVSD (-8*back)(SI)(CX*8), X0     \
	VADDSD (DI)(AX*8), X0, X0          \
	VMOVSD X0, (DI)(AX*8)

four:
	CMPQ    CX, $4
	JLT     one
	MOVL    -16(BX)(CX*4), DX
	LEAL    3(DX), AX
	CMPL    AX, -4(BX)(CX*4)
	JNE     apart
	VMOVUPD -32(SI)(CX*8), Y0
	VADDPD  (DI)(DX*8), Y0, Y0
	VMOVUPD Y0, (DI)(DX*8)
	SUBQ    $4, CX
	JMP     four

apart:
	ADD_ONE(1)
	ADD_ONE(2)
	ADD_ONE(3)
	ADD_ONE(4)
	SUBQ $4, CX
	JMP  four

one:
	DECQ CX
	JLT  done
	ADD_ONE(0)
	JMP  one

done:
	VZEROUPPER
	RET

TEXT ·forcesAVX2(SB), NOSPLIT, $0-144
	MOVQ     net_base+0(FP), DI
	MOVQ     gross_base+24(FP), R9
	MOVQ     x_base+48(FP), SI
	MOVQ     x_len+56(FP), CX
	MOVQ     ptr_base+72(FP), R8
	MOVQ     ind_base+96(FP), BX
	MOVQ     val_base+120(FP), R10
	MOVL     (R8)(CX*4), AX
	VPCMPEQQ X7, X7, X7
	VPSRLQ   $1, X7, X7            // all but the sign bit

row:
	DECQ   CX
	JLT    done
	VMOVSD (SI)(CX*8), X0
	VXORPD X1, X1, X1
	VXORPD X2, X2, X2
	MOVL   (R8)(CX*4), R11
	CMPL   AX, R11
	JLE    store

entry:
	DECL   AX
	MOVL   (BX)(AX*4), DX
	VMOVSD (R10)(AX*8), X3
	VMULSD (SI)(DX*8), X3, X4
	VMULSD X0, X3, X3
	VADDSD X4, X1, X1
	VANDPD X7, X4, X4
	VADDSD X4, X2, X2
	VANDPD X7, X3, X4
	VADDSD (DI)(DX*8), X3, X3
	VADDSD (R9)(DX*8), X4, X4
	VMOVSD X3, (DI)(DX*8)
	VMOVSD X4, (R9)(DX*8)
	CMPL   AX, R11
	JGT    entry

store:
	VMOVSD X1, (DI)(CX*8)
	VMOVSD X2, (R9)(CX*8)
	JMP    row

done:
	RET
