#include "textflag.h"

DATA firstRows<>+0(SB)/8, $0x0003000200010000
DATA firstRows<>+8(SB)/8, $0x0007000600050004
DATA firstRows<>+16(SB)/8, $0x000b000a00090008
DATA firstRows<>+24(SB)/8, $0x000f000e000d000c
DATA firstRows<>+32(SB)/8, $0x0013001200110010
DATA firstRows<>+40(SB)/8, $0x0017001600150014
DATA firstRows<>+48(SB)/8, $0x001b001a00190018
DATA firstRows<>+56(SB)/8, $0x001f001e001d001c
GLOBL firstRows<>(SB), RODATA|NOPTR, $64

// Each loop tests 32 rows a turn at SI, for CX turns, into the mask K1. Z14 holds their
// positions, and AX counts those written at DI.
#define START \
	MOVQ         sel+0(FP), DI;        \
	MOVQ         values+8(FP), SI;     \
	MOVQ         blocks+16(FP), CX;    \
	VMOVDQU16    firstRows<>(SB), Z14; \
	MOVL         $32, AX;              \
	VPBROADCASTW AX, Z13;              \
	XORL         AX, AX

// Compressing in a register and storing it whole is far quicker than a compressing store.
#define NEXT(loop, read) \
	VPCOMPRESSW.Z Z14, K1, Z0;    \
	VMOVDQU16     Z0, (DI)(AX*2); \
	KMOVD         K1, DX;         \
	POPCNTL       DX, DX;         \
	ADDQ          DX, AX;         \
	VPADDW        Z13, Z14, Z14;  \
	ADDQ          $(read), SI;    \
	DECQ          CX;             \
	JNZ           loop;           \
	VZEROUPPER

// QUARTERS runs a test of eight rows four times, and joins the masks in K1.
#define QUARTERS(TEST) \
	TEST(0, K1);          \
	TEST(64, K2);         \
	TEST(128, K3);        \
	TEST(192, K4);        \
	KUNPCKBW K1, K2, K1;  \
	KUNPCKBW K3, K4, K3;  \
	KUNPCKWD K1, K3, K1

#define BETWEEN(at, K) \
	VMOVDQU64 at(SI), Z0;  \
	VPSUBQ    Z1, Z0, Z0;  \
	VPCMPUQ   $2, Z2, Z0, K

// func selectBetweenAVX512(sel *uint16, values *int64, blocks int, low, width int64) int
TEXT ·selectBetweenAVX512(SB), NOSPLIT, $0-48
	START
	VPBROADCASTQ low+24(FP), Z1
	VPBROADCASTQ width+32(FP), Z2

loop:
	QUARTERS(BETWEEN)
	NEXT(loop, 256)
	MOVQ AX, ret+40(FP)
	RET

#define BELOW(at, K) \
	VMOVDQU64 at(SI), Z0; \
	VPCMPQ    $1, at(BX), Z0, K

#define ABOVE(at, K) \
	VMOVDQU64 at(SI), Z0; \
	VPCMPQ    $6, at(BX), Z0, K

// func selectOrderedAVX512(sel *uint16, values *int64, blocks int, others *int64, below, equal, above int) int
TEXT ·selectOrderedAVX512(SB), NOSPLIT, $0-64
	START
	MOVQ others+24(FP), BX
	MOVQ equal+40(FP), R9
	MOVQ below+32(FP), R8
	MOVQ above+48(FP), R10

	// Start from the answer for equal rows, and flip it where they are below or above.
	XORQ R9, R8
	XORQ R9, R10

loop:
	QUARTERS(BELOW)
	KMOVD K1, R11
	QUARTERS(ABOVE)
	KMOVD K1, DX
	ANDL  R8, R11
	ANDL  R10, DX
	XORL  R11, DX
	XORL  R9, DX
	KMOVD DX, K1
	ADDQ  $256, BX
	NEXT(loop, 256)
	MOVQ  AX, ret+56(FP)
	RET

// func selectCodesAVX512(sel *uint16, values *uint32, blocks int, table *[64]bool) int
TEXT ·selectCodesAVX512(SB), NOSPLIT, $0-40
	START
	MOVQ         table+24(FP), BX
	VMOVDQU8     (BX), Z1
	MOVL         $1, BX
	VPBROADCASTD BX, Z2

loop:
	VMOVDQU32 (SI), Z3
	VMOVDQU32 64(SI), Z4
	VPERMB    Z1, Z3, Z3
	VPERMB    Z1, Z4, Z4
	VPTESTMD  Z2, Z3, K1
	VPTESTMD  Z2, Z4, K2
	KUNPCKWD  K1, K2, K1
	NEXT(loop, 128)
	MOVQ      AX, ret+32(FP)
	RET

// func selectFlagsAVX512(sel *uint16, values *bool, blocks, want int) int
TEXT ·selectFlagsAVX512(SB), NOSPLIT, $0-40
	START
	MOVQ         want+24(FP), BX
	VPBROADCASTB BX, Y1

loop:
	VPCMPEQB (SI), Y1, K1
	NEXT(loop, 32)
	MOVQ     AX, ret+32(FP)
	RET

// A rotation counts modulo 32, and BX points at the high half of the first word.
#define MEMBER(at, K) \
	VMOVDQU64  at(SI), Z0;          \
	VPSUBQ     Z1, Z0, Z0;          \
	VPMINUQ    Z2, Z0, Z0;          \
	VPSRLQ     $5, Z0, Z3;          \
	VPMOVQD    Z0, Y0;              \
	KXNORB     K0, K0, K5;          \
	VPXOR      Y4, Y4, Y4;          \
	VPGATHERQD (BX)(Z3*8), K5, Y4;  \
	VPRORVD    Y0, Y4, Y4;          \
	VPTESTMD   Y5, Y4, K

// func selectMembersAVX512(sel *uint16, values *int64, blocks int, words *uint64, base int64, beyond int) int
TEXT ·selectMembersAVX512(SB), NOSPLIT, $0-56
	START
	MOVL         $1, BX
	VPBROADCASTD BX, Y5
	MOVQ         words+24(FP), BX
	ADDQ         $4, BX
	VPBROADCASTQ base+32(FP), Z1
	VPBROADCASTQ beyond+40(FP), Z2

loop:
	QUARTERS(MEMBER)
	NEXT(loop, 256)
	MOVQ AX, ret+48(FP)
	RET
