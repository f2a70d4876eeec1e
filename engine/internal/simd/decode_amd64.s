#include "textflag.h"

#define BROADCAST(value, X, Y) \
	MOVL         value, AX; \
	VMOVD        AX, X;     \
	VPBROADCASTD X, Y

// Eight values fill width bytes. Each half of the register loads the bytes of four of them,
// shuffles four bytes into each value's lane, and shifts and masks away the neighbours.
//
// func unpackAVX2(dst *uint32, src *byte, groups int, width uint) (largest uint32)
TEXT ·unpackAVX2(SB), NOSPLIT, $0-36
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ groups+16(FP), DX
	MOVQ width+24(FP), CX
	MOVQ CX, BX
	SHRQ $1, BX                  // The byte in which the upper four values start.

	MOVQ        $0x0706050403020100, AX
	VMOVQ       AX, X0
	VPMOVZXBD   X0, Y0
	BROADCAST(CX, X1, Y1)
	VPMADDWD    Y1, Y0, Y0       // Each value's first bit.
	BROADCAST($7, X1, Y1)
	VPAND       Y1, Y0, Y2       // Y2: the shifts.
	VPSRLD      $3, Y0, Y0
	BROADCAST(BX, X1, Y1)
	VPERM2I128  $0x08, Y1, Y1, Y1
	VPSUBD      Y1, Y0, Y0       // Each value's first byte within its half.
	BROADCAST($0x01010101, X1, Y1)
	VPMULLD     Y1, Y0, Y0
	BROADCAST($0x03020100, X1, Y1)
	VPADDD      Y1, Y0, Y3       // Y3: the shuffle.
	MOVL        $1, R8
	SHLL        CX, R8
	DECL        R8
	BROADCAST(R8, X4, Y4)        // Y4: the mask.
	VPXOR       Y5, Y5, Y5       // Y5: the largest so far.

group:
	VMOVDQU     (SI), X0
	VINSERTI128 $1, (SI)(BX*1), Y0, Y0
	VPSHUFB     Y3, Y0, Y0
	VPSRLVD     Y2, Y0, Y0
	VPAND       Y4, Y0, Y0
	VPMAXUD     Y0, Y5, Y5
	VMOVDQU     Y0, (DI)
	ADDQ        CX, SI
	ADDQ        $32, DI
	DECQ        DX
	JNZ         group

	VEXTRACTI128 $1, Y5, X0
	VPMAXUD      X0, X5, X5
	VPSHUFD      $0x4e, X5, X0
	VPMAXUD      X0, X5, X5
	VPSHUFD      $0xb1, X5, X0
	VPMAXUD      X0, X5, X5
	VMOVD        X5, AX
	MOVL         AX, largest+32(FP)
	VZEROUPPER
	RET

// The expanding load reads only as many values as the mask has bits.
//
// func spreadAVX512(dst, src *uint32, present *uint64, groups int, absent uint32)
TEXT ·spreadAVX512(SB), NOSPLIT, $0-36
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         present+16(FP), BX
	MOVQ         groups+24(FP), DX
	MOVL         absent+32(FP), AX
	VPBROADCASTD AX, Z1

group:
	MOVWLZX   (BX), AX
	KMOVW     AX, K1
	VMOVDQA32 Z1, Z0
	VPEXPANDD (SI), K1, Z0
	VMOVDQU32 Z0, (DI)
	POPCNTL   AX, AX
	LEAQ      (SI)(AX*4), SI
	ADDQ      $2, BX
	ADDQ      $64, DI
	DECQ      DX
	JNZ       group
	VZEROUPPER
	RET

// func load32AVX2(dst *int64, src *byte, groups int, factor int64)
TEXT ·load32AVX2(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         groups+16(FP), DX
	VPBROADCASTQ factor+24(FP), Y2

group:
	VPMOVSXDQ (SI), Y0
	VPMOVSXDQ 16(SI), Y1
	VPMULDQ   Y2, Y0, Y0
	VPMULDQ   Y2, Y1, Y1
	VMOVDQU   Y0, (DI)
	VMOVDQU   Y1, 32(DI)
	ADDQ      $32, SI
	ADDQ      $64, DI
	DECQ      DX
	JNZ       group
	VZEROUPPER
	RET
