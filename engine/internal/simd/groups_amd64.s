#include "textflag.h"

// Each loop takes 16 rows a turn, for CX turns, with their codes or group ids at SI.

// GROUP spreads the next group's id over one register, and clears another for its total.
#define GROUP(ID, TOTAL) \
	VPBROADCASTD AX, ID;              \
	VPXORQ       TOTAL, TOTAL, TOTAL; \
	INCL         AX

#define START_TOTALS \
	MOVQ lanes+0(FP), DI;   \
	MOVQ ids+8(FP), SI;     \
	MOVQ blocks+16(FP), CX; \
	MOVQ group+24(FP), AX;  \
	GROUP(Z4, Z8);          \
	GROUP(Z5, Z9);          \
	GROUP(Z6, Z10);         \
	GROUP(Z7, Z11)

// func lookUpAVX512(out, codes *uint32, blocks int, table *[32]uint32) (complete bool)
TEXT ·lookUpAVX512(SB), NOSPLIT, $0-33
	MOVQ       out+0(FP), DI
	MOVQ       codes+8(FP), SI
	MOVQ       blocks+16(FP), CX
	MOVQ       table+24(FP), BX
	VMOVDQU32  (BX), Z1
	VMOVDQU32  64(BX), Z2
	VPTERNLOGD $0xff, Z3, Z3, Z3
	VMOVDQA32  Z3, Z4

loop:
	VMOVDQU32 (SI), Z0
	VPERMI2D  Z2, Z1, Z0
	VPMINUD   Z0, Z4, Z4
	VPADDD    Z3, Z0, Z0
	VMOVDQU32 Z0, (DI)
	ADDQ      $64, SI
	ADDQ      $64, DI
	DECQ      CX
	JNZ       loop
	VPTESTNMD Z4, Z4, K1
	KORTESTW  K1, K1
	SETEQ     complete+32(FP)
	VZEROUPPER
	RET

// func combineAVX512(cells, codes *uint32, blocks int, size uint32)
TEXT ·combineAVX512(SB), NOSPLIT, $0-28
	MOVQ         cells+0(FP), DI
	MOVQ         codes+8(FP), SI
	MOVQ         blocks+16(FP), CX
	MOVL         size+24(FP), AX
	VPBROADCASTD AX, Z1

loop:
	VPMULLD   (DI), Z1, Z0
	VPADDD    (SI), Z0, Z0
	VMOVDQU32 Z0, (DI)
	ADDQ      $64, SI
	ADDQ      $64, DI
	DECQ      CX
	JNZ       loop
	VZEROUPPER
	RET

#define STORE_TOTALS \
	VMOVDQU64 Z8, (DI);     \
	VMOVDQU64 Z9, 64(DI);   \
	VMOVDQU64 Z10, 128(DI); \
	VMOVDQU64 Z11, 192(DI); \
	VZEROUPPER

#define COUNT(ID, TOTAL) \
	VPCMPEQD ID, Z0, K1; \
	VPSUBD   Z3, TOTAL, K1, TOTAL

// func countAVX512(lanes *[4][8]int64, ids *uint32, blocks, group int)
TEXT ·countAVX512(SB), NOSPLIT, $0-32
	START_TOTALS
	VPTERNLOGD $0xff, Z3, Z3, Z3

loop:
	VMOVDQU32 (SI), Z0
	COUNT(Z4, Z8)
	COUNT(Z5, Z9)
	COUNT(Z6, Z10)
	COUNT(Z7, Z11)
	ADDQ      $64, SI
	DECQ      CX
	JNZ       loop
	STORE_TOTALS
	RET

#define SUM(ID, TOTAL) \
	VPCMPEQD ID, Z0, K1;           \
	KSHIFTRW $8, K1, K2;           \
	VPADDQ   Z1, TOTAL, K1, TOTAL; \
	VPADDQ   Z2, TOTAL, K2, TOTAL

// func sumIntsAVX512(lanes *[4][8]int64, ids *uint32, blocks, group, stride int, values *int64, limit int64) (withinLimit bool)
TEXT ·sumIntsAVX512(SB), NOSPLIT, $0-57
	START_TOTALS
	MOVQ   stride+32(FP), DX
	MOVQ   values+40(FP), BX
	VPXORQ Z3, Z3, Z3

loop:
	VMOVDQU32  (SI), Z0
	VMOVDQU64  (BX), Z1
	VMOVDQU64  64(BX), Z2
	SUM(Z4, Z8)
	SUM(Z5, Z9)
	SUM(Z6, Z10)
	SUM(Z7, Z11)
	VPABSQ     Z1, Z1
	VPABSQ     Z2, Z2
	VPTERNLOGQ $0xfe, Z1, Z2, Z3 // The OR of the magnitudes bounds them all.
	ADDQ       DX, SI
	ADDQ       $128, BX
	DECQ       CX
	JNZ        loop

	VPBROADCASTQ limit+48(FP), Z1
	VPCMPUQ      $6, Z1, Z3, K1
	KORTESTB     K1, K1
	SETEQ        withinLimit+56(FP)
	STORE_TOTALS
	RET

// TWO_SUM adds X to HIGH, and the rounding error to LOW. It overwrites X, Z2 and Z3.
#define TWO_SUM(X, HIGH, LOW) \
	VADDPD  X, HIGH, Z2;  \
	VSUBPD  HIGH, Z2, Z3; \
	VSUBPD  Z3, X, X;     \
	VSUBPD  Z3, Z2, Z3;   \
	VSUBPD  Z3, HIGH, Z3; \
	VMOVAPD Z2, HIGH;     \
	VADDPD  Z3, X, X;     \
	VADDPD  X, LOW, LOW

// func sumFloatsAVX512(lanes *FloatLanes, ids *uint32, blocks, group, stride int, values *float64)
TEXT ·sumFloatsAVX512(SB), NOSPLIT, $0-48
	START_TOTALS
	MOVQ stride+32(FP), DX
	MOVQ values+40(FP), BX

loop:
	VPCMPEQD  (SI), Z4, K1
	KSHIFTRW  $8, K1, K2
	VMOVUPD.Z (BX), K1, Z0
	VMOVUPD.Z 64(BX), K2, Z1
	TWO_SUM(Z0, Z8, Z9)
	TWO_SUM(Z1, Z10, Z11)
	ADDQ      DX, SI
	ADDQ      $128, BX
	DECQ      CX
	JNZ       loop

	TWO_SUM(Z10, Z8, Z9)
	VADDPD  Z11, Z9, Z9
	VMOVUPD Z8, (DI)
	VMOVUPD Z9, 64(DI)
	VZEROUPPER
	RET
