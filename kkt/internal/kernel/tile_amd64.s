//go:build !purego

#include "textflag.h"

// A tile of 12×4 lives in Y0 to Y11, three registers a column.
#define COLUMNS4(OP) OP(0, Y0, Y1, Y2); OP(8, Y3, Y4, Y5); OP(16, Y6, Y7, Y8); OP(24, Y9, Y10, Y11)

#define ZERO_Y(at, u, v, w) VXORPD u, u, u; VXORPD v, v, v; VXORPD w, w, w

#define UPDATE_Y(at, u, v, w) \
	VBROADCASTSD at(BX), Y15 \
	VFNMADD231PD Y12, Y15, u \
	VFNMADD231PD Y13, Y15, v \
	VFNMADD231PD Y14, Y15, w

#define STORE_Y(at, u, v, w) \
	VADDPD  (DI), u, u   \
	VADDPD  32(DI), v, v \
	VADDPD  64(DI), w, w \
	VMOVUPD u, (DI)      \
	VMOVUPD v, 32(DI)    \
	VMOVUPD w, 64(DI)    \
	LEAQ    (DI)(R8*8), DI

TEXT ·tileAVX2(SB), NOSPLIT, $0-40
	MOVQ c+0(FP), DI
	MOVQ stride+8(FP), R8
	MOVQ a+16(FP), SI
	MOVQ b+24(FP), BX
	MOVQ depth+32(FP), DX
	COLUMNS4(ZERO_Y)

step:
	VMOVUPD (SI), Y12
	VMOVUPD 32(SI), Y13
	VMOVUPD 64(SI), Y14
	COLUMNS4(UPDATE_Y)
	ADDQ    $192, SI
	ADDQ    $64, BX
	DECQ    DX
	JNE     step
	COLUMNS4(STORE_Y)
	VZEROUPPER
	RET

// A tile of 24×8 lives in Z0 to Z23, three registers a column.
#define COLUMNS8(OP) \
	OP(0, Z0, Z1, Z2); OP(8, Z3, Z4, Z5); OP(16, Z6, Z7, Z8); OP(24, Z9, Z10, Z11); \
	OP(32, Z12, Z13, Z14); OP(40, Z15, Z16, Z17); OP(48, Z18, Z19, Z20); OP(56, Z21, Z22, Z23)

// MASKS sets K1, K2 and K3 to the first CX of 24 rows.
#define MASKS \
	MOVL  $1, AX \
	SHLL  CX, AX \
	DECL  AX     \
	KMOVW AX, K1 \
	SHRL  $8, AX \
	KMOVW AX, K2 \
	SHRL  $8, AX \
	KMOVW AX, K3

#define ZERO_Z(at, u, v, w) \
	VPXORQ     u, u, u \
	VPXORQ     v, v, v \
	VPXORQ     w, w, w \
	PREFETCHT0 (AX)    \
	PREFETCHT0 64(AX)  \
	PREFETCHT0 128(AX) \
	PREFETCHT0 184(AX) \
	LEAQ       (AX)(R8*8), AX

#define UPDATE8(at, u, v, w) VBROADCASTSD at(BX), Z27; VFNMADD231PD Z24, Z27, u
#define UPDATE16(at, u, v, w) UPDATE8(at, u, v, w); VFNMADD231PD Z25, Z27, v
#define UPDATE24(at, u, v, w) UPDATE16(at, u, v, w); VFNMADD231PD Z26, Z27, w

#define STEPS(label, UPDATE) \
label:                   \
	VMOVUPD (SI), Z24    \
	VMOVUPD 64(SI), Z25  \
	VMOVUPD 128(SI), Z26 \
	COLUMNS8(UPDATE)     \
	ADDQ    $192, SI     \
	ADDQ    $64, BX      \
	DECQ    DX           \
	JNE     label        \
	JMP     store

#define STORE_Z(at, u, v, w) \
	VMOVUPD u, K1, (DI)    \
	VMOVUPD v, K2, 64(DI)  \
	VMOVUPD w, K3, 128(DI) \
	LEAQ    (DI)(R8*8), DI \
	DECQ    R9             \
	JEQ     done

// Every load comes before the first store, which it would otherwise wait for when
// the columns are so short that their masked parts overlap.
#define ADD_Z(at, u, v, w) \
	VADDPD (AX), u, K1, u    \
	VADDPD 64(AX), v, K2, v  \
	VADDPD 128(AX), w, K3, w \
	LEAQ   (AX)(R8*8), AX    \
	DECQ   DX                \
	JEQ    write

TEXT ·tileAVX512(SB), NOSPLIT, $0-57
	MOVQ c+0(FP), DI
	MOVQ stride+8(FP), R8
	MOVQ a+16(FP), SI
	MOVQ b+24(FP), BX
	MOVQ depth+32(FP), DX
	MOVQ rows+40(FP), CX
	MOVQ columns+48(FP), R9
	MASKS
	MOVQ DI, AX
	COLUMNS8(ZERO_Z)
	CMPQ CX, $8
	JLE  rows8
	CMPQ CX, $16
	JLE  rows16
	STEPS(rows24, UPDATE24)
	STEPS(rows16, UPDATE16)
	STEPS(rows8, UPDATE8)

store:
	CMPB fresh+56(FP), $0
	JNE  write
	MOVQ DI, AX
	MOVQ R9, DX
	COLUMNS8(ADD_Z)

write:
	COLUMNS8(STORE_Z)

done:
	VZEROUPPER
	RET

#define PACK(at, mask) VMULPD.Z at(SI), Z0, mask, Z1; VMOVUPD Z1, at(DI)
#define PACK8 PACK(0, K1)
#define PACK24 PACK8; PACK(64, K2); PACK(128, K3)

#define STRIP(label, COLUMN) \
label:                          \
	VBROADCASTSD (BX), Z0       \
	COLUMN                      \
	ADDQ         $8, BX         \
	LEAQ         (SI)(R8*8), SI \
	LEAQ         (DI)(R9*8), DI \
	DECQ         DX             \
	JNE          label          \
	VZEROUPPER

TEXT ·packAVX512(SB), NOSPLIT, $0-64
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ stride+16(FP), R8
	MOVQ rows+24(FP), CX
	MOVQ width+32(FP), R9
	MOVQ scale_base+40(FP), BX
	MOVQ scale_len+48(FP), DX
	MASKS
	CMPQ R9, $8
	JEQ  narrow
	STRIP(wide, PACK24)
	RET
	STRIP(narrow, PACK8)
	RET
