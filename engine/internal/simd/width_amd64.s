#include "textflag.h"

// Each loop takes 16 values a turn, from SI to DI, for CX turns. BX is the narrow width in bytes.
#define NEXT(loop, read, written) \
	ADDQ $(read), SI;    \
	ADDQ $(written), DI; \
	DECQ CX;             \
	JNZ  loop;           \
	VZEROUPPER;          \
	RET

#define WIDEN_INTS(loop, LOAD, width) \
loop:                          \
	PREFETCHT0 1024(SI);       \
	LOAD       (SI), Y0;       \
	LOAD       (4*width)(SI), Y1;  \
	LOAD       (8*width)(SI), Y2;  \
	LOAD       (12*width)(SI), Y3; \
	VPADDQ     Y4, Y0, Y0;     \
	VPADDQ     Y4, Y1, Y1;     \
	VPADDQ     Y4, Y2, Y2;     \
	VPADDQ     Y4, Y3, Y3;     \
	VMOVDQU    Y0, (DI);       \
	VMOVDQU    Y1, 32(DI);     \
	VMOVDQU    Y2, 64(DI);     \
	VMOVDQU    Y3, 96(DI);     \
	NEXT(loop, 16*width, 128)

// func widenIntsAVX2(dst *int64, src unsafe.Pointer, blocks, width int, base int64)
TEXT ·widenIntsAVX2(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         blocks+16(FP), CX
	MOVQ         width+24(FP), BX
	VPBROADCASTQ base+32(FP), Y4
	CMPQ         BX, $2
	JEQ          words
	JGT          longs
	WIDEN_INTS(bytes, VPMOVZXBQ, 1)
	WIDEN_INTS(words, VPMOVZXWQ, 2)
	WIDEN_INTS(longs, VPMOVZXDQ, 4)

#define WIDEN_CODES(loop, LOAD, width) \
loop:                             \
	PREFETCHT0 1024(SI);          \
	LOAD       (SI), Y0;          \
	LOAD       (8*width)(SI), Y1; \
	VMOVDQU    Y0, (DI);          \
	VMOVDQU    Y1, 32(DI);        \
	NEXT(loop, 16*width, 64)

// func widenCodesAVX2(dst *uint32, src unsafe.Pointer, blocks, width int)
TEXT ·widenCodesAVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ blocks+16(FP), CX
	MOVQ width+24(FP), BX
	CMPQ BX, $2
	JEQ  words
	WIDEN_CODES(bytes, VPMOVZXBD, 1)
	WIDEN_CODES(words, VPMOVZXWD, 2)

#define NARROW_INTS(loop, STORE, width) \
loop:                            \
	VMOVDQU64 (SI), Z0;          \
	VMOVDQU64 64(SI), Z1;        \
	VPSUBQ    Z4, Z0, Z0;        \
	VPSUBQ    Z4, Z1, Z1;        \
	STORE     Z0, (DI);          \
	STORE     Z1, (8*width)(DI); \
	NEXT(loop, 128, 16*width)

// func narrowIntsAVX512(dst unsafe.Pointer, src *int64, blocks, width int, base int64)
TEXT ·narrowIntsAVX512(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         blocks+16(FP), CX
	MOVQ         width+24(FP), BX
	VPBROADCASTQ base+32(FP), Z4
	CMPQ         BX, $2
	JEQ          words
	JGT          longs
	NARROW_INTS(bytes, VPMOVQB, 1)
	NARROW_INTS(words, VPMOVQW, 2)
	NARROW_INTS(longs, VPMOVQD, 4)

#define NARROW_CODES(loop, STORE, width) \
loop:                   \
	VMOVDQU32 (SI), Z0; \
	STORE     Z0, (DI); \
	NEXT(loop, 64, 16*width)

// func narrowCodesAVX512(dst unsafe.Pointer, src *uint32, blocks, width int)
TEXT ·narrowCodesAVX512(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ blocks+16(FP), CX
	MOVQ width+24(FP), BX
	CMPQ BX, $2
	JEQ  words
	NARROW_CODES(bytes, VPMOVDB, 1)
	NARROW_CODES(words, VPMOVDW, 2)

// func extremesAVX512(lows, highs *[8]int64, values *int64, blocks int)
TEXT ·extremesAVX512(SB), NOSPLIT, $0-32
	MOVQ      lows+0(FP), AX
	MOVQ      highs+8(FP), BX
	MOVQ      values+16(FP), SI
	MOVQ      blocks+24(FP), CX
	VMOVDQU64 (SI), Z0
	VMOVDQA64 Z0, Z1

block:
	VMOVDQU64 (SI), Z2
	VPMAXSQ   64(SI), Z2, Z3
	VPMINSQ   64(SI), Z2, Z2
	VPMINSQ   Z2, Z0, Z0
	VPMAXSQ   Z3, Z1, Z1
	ADDQ      $128, SI
	DECQ      CX
	JNZ       block
	VMOVDQU64 Z0, (AX)
	VMOVDQU64 Z1, (BX)
	VZEROUPPER
	RET
