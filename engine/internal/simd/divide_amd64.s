#include "textflag.h"

// This is long division, nine or ten digits at a step. A float gives each step's digits, and is
// made to err low. So they are right or one short, and the next step takes up what is left over.

#define CONSTANT(value, Z) \
	MOVQ         $(value), DX; \
	VPBROADCASTQ DX, Z

// LENGTHEN appends zeros to V until it has 15 digits, and leaves how many in ZEROS.
#define LENGTHEN(V, ZEROS) \
	VPLZCNTQ  V, Z4;               \
	VPSUBQ    Z4, Z19, Z4;         \
	VPMULUDQ  Z20, Z4, Z4;         \
	VPSRLQ    $12, Z4, Z4;         \
	VPSUBQ    Z4, Z21, ZEROS;      \
	VPERMI2Q  Z17, Z16, Z4;        \
	VPCMPUQ   $5, Z4, V, K1;       \
	VPSUBQ    Z18, ZEROS, K1, ZEROS; \
	VMOVDQA64 ZEROS, Z4;           \
	VPERMI2Q  Z17, Z16, Z4;        \
	VPMULLQ   Z4, V, V

// STEP divides the remainder in Z0, times POWER, by Z1. RATIO is just under POWER / Z1.
#define STEP(POWER, RATIO, DIGITS) \
	VCVTUQQ2PD  Z0, Z4;         \
	VMULPD      RATIO, Z4, Z4;  \
	VCVTTPD2UQQ Z4, DIGITS;     \
	VPMULLQ     POWER, Z0, Z0;  \
	VPMULLQ     Z1, DIGITS, Z4; \
	VPSUBQ      Z4, Z0, Z0

// func divideAVX512(upper, lower *uint64, exponent, a, b *int64, rows int, powers *[16]int64) int
TEXT ·divideAVX512(SB), NOSPLIT, $0-64
	MOVQ         upper+0(FP), R8
	MOVQ         lower+8(FP), R9
	MOVQ         exponent+16(FP), R10
	MOVQ         a+24(FP), SI
	MOVQ         b+32(FP), DI
	MOVQ         rows+40(FP), CX
	MOVQ         powers+48(FP), BX
	VMOVDQU64    (BX), Z16
	VMOVDQU64    64(BX), Z17
	VPBROADCASTQ (BX), Z18
	CONSTANT(64, Z19)
	CONSTANT(1233, Z20)               // Over 2^12, it is the logarithm of 2.
	CONSTANT(15, Z21)
	CONSTANT(37, Z22)
	CONSTANT(0x3fefffffffffff80, Z23) // 1 - 2^-46
	VPBROADCASTQ 8(BX), Z24
	VPBROADCASTQ 72(BX), Z25
	VPBROADCASTQ 80(BX), Z26
	VPBROADCASTQ 120(BX), Z27
	VCVTUQQ2PD   Z25, Z28
	VCVTUQQ2PD   Z26, Z29
	XORL         AX, AX

loop:
	VPABSQ   (SI)(AX*8), Z0
	VPABSQ   (DI)(AX*8), Z1
	VPMAXUQ  Z18, Z1, Z1
	VPMAXUQ  Z0, Z1, Z4
	VPCMPUQ  $5, Z27, Z4, K1
	KORTESTB K1, K1
	JNZ      done

	// Bring the quotient to at least 1 and under 10.
	LENGTHEN(Z0, Z2)
	LENGTHEN(Z1, Z3)
	VPCMPUQ   $1, Z1, Z0, K1
	VPMULLQ   Z24, Z0, K1, Z0
	VPADDQ    Z18, Z2, K1, Z2
	VPSUBQ    Z2, Z3, Z3
	VPSUBQ    Z22, Z3, Z3
	VMOVDQU64 Z3, (R10)(AX*8)

	VCVTUQQ2PD Z1, Z5
	VDIVPD     Z5, Z23, Z5
	VMULPD     Z29, Z5, Z6
	VMULPD     Z28, Z5, Z5

	STEP(Z25, Z5, Z7)
	STEP(Z25, Z5, Z8)
	VPMULLQ   Z25, Z7, Z7
	VPADDQ    Z8, Z7, Z7
	VMOVDQU64 Z7, (R8)(AX*8)

	STEP(Z26, Z6, Z7)
	STEP(Z25, Z5, Z8)
	VPMULLQ   Z25, Z7, Z7
	VPADDQ    Z8, Z7, Z7
	VPADDQ    Z0, Z0, Z0
	VPCMPUQ   $5, Z1, Z0, K1
	VPADDQ    Z18, Z7, K1, Z7
	VMOVDQU64 Z7, (R9)(AX*8)

	ADDQ $8, AX
	CMPQ AX, CX
	JB   loop

done:
	VZEROUPPER
	MOVQ AX, ret+56(FP)
	RET
