//go:build !purego

#include "textflag.h"

// EDGE computes y[target] −= weight · x[source] for the edge that is at bytes from BX.
// The other two arguments are the offsets of those indices in an edge.
#define EDGE(at, source, target) \
	MOVL         (at+source)(BX), AX \
	MOVL         (at+target)(BX), DX \
	VMOVSD       (SI)(AX*8), X1      \
	VMOVSD       (DI)(DX*8), X0      \
	VFNMADD231SD (at+8)(BX), X1, X0  \
	VMOVSD       X0, (DI)(DX*8)

// SWEEP goes through CX edges, step bytes at a time.
#define SWEEP(step, source, target) \
four:                                \
	CMPQ CX, $4                      \
	JLT  one                         \
	PREFETCHT0 (96*step)(BX)         \
	EDGE(0, source, target)          \
	EDGE(step, source, target)       \
	EDGE(2*step, source, target)     \
	EDGE(3*step, source, target)     \
	ADDQ $(4*step), BX               \
	SUBQ $4, CX                      \
	JMP  four                        \
one:                                 \
	DECQ CX                          \
	JLT  done                        \
	EDGE(0, source, target)          \
	ADDQ $(step), BX                 \
	JMP  one                         \
done:

TEXT ·pushAVX2(SB), NOSPLIT, $0-72
	MOVQ y_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ edges_base+48(FP), BX
	MOVQ edges_len+56(FP), CX
	SWEEP(16, 0, 4)
	RET

TEXT ·pullAVX2(SB), NOSPLIT, $0-72
	MOVQ y_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ edges_base+48(FP), BX
	MOVQ edges_len+56(FP), CX
	LEAQ (CX)(CX*1), AX
	LEAQ -16(BX)(AX*8), BX
	SWEEP(-16, 4, 0)
	RET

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
