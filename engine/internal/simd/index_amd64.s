#include "textflag.h"

// func candidateAVX2(text *byte, starts int, literal *byte, last int) int
//
// Tests 32 starts at a time. The final block overlaps the one before it.
TEXT ·candidateAVX2(SB), NOSPLIT, $0-40
	MOVQ         text+0(FP), SI
	MOVQ         starts+8(FP), CX
	MOVQ         literal+16(FP), DI
	MOVQ         last+24(FP), R9
	MOVQ         R9, R8
	SHRQ         $1, R8
	VPBROADCASTB (DI), Y0
	VPBROADCASTB (DI)(R8*1), Y1
	VPBROADCASTB (DI)(R9*1), Y2
	ADDQ         SI, R8
	ADDQ         SI, R9
	LEAQ         -32(CX), DX
	XORQ         AX, AX

block:
	VPCMPEQB  (SI)(AX*1), Y0, Y3
	VPCMPEQB  (R8)(AX*1), Y1, Y4
	VPCMPEQB  (R9)(AX*1), Y2, Y5
	VPAND     Y3, Y4, Y3
	VPAND     Y3, Y5, Y3
	VPMOVMSKB Y3, BX
	TESTL     BX, BX
	JNZ       found
	ADDQ      $32, AX
	CMPQ      AX, DX
	JLE       block
	CMPQ      AX, CX
	JEQ       done
	MOVQ      DX, AX
	JMP       block

found:
	BSFL BX, BX
	ADDQ BX, AX

done:
	VZEROUPPER
	MOVQ AX, ret+32(FP)
	RET
