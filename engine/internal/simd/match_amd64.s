#include "textflag.h"

#define MATCH(wanted, offset) \
	VPCMPEQB  wanted, Y4, Y6; \
	VPCMPEQB  wanted, Y5, Y7; \
	VPMOVMSKB Y6, AX;         \
	VPMOVMSKB Y7, BX;         \
	MOVL      AX, offset(DI); \
	MOVL      BX, (offset+4)(DI)

// func matchAVX2(dst *Matches, text *byte, blocks int, wanted *[4]byte)
TEXT ·matchAVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ text+8(FP), SI
	MOVQ blocks+16(FP), CX
	MOVQ wanted+24(FP), DX

	VPBROADCASTB 0(DX), Y0
	VPBROADCASTB 1(DX), Y1
	VPBROADCASTB 2(DX), Y2
	VPBROADCASTB 3(DX), Y3

block:
	VMOVDQU (SI), Y4
	VMOVDQU 32(SI), Y5
	MATCH(Y0, 0)
	MATCH(Y1, 8)
	MATCH(Y2, 16)
	MATCH(Y3, 24)
	ADDQ    $64, SI
	ADDQ    $32, DI
	DECQ    CX
	JNZ     block

	VZEROUPPER
	RET
