#include "textflag.h"

DATA reversal<>+0(SB)/8, $0x0001020304050607
GLOBL reversal<>(SB), RODATA|NOPTR, $8

// PLACE arranges a register with the words below the pivot first, and stores it at both ends of
// the gap: from DI on, and up to R8. Each end then moves past the words that belong there.
#define PLACE(V) \
	VPCMPUQ       $1, Z30, V, K1;  \
	KNOTB         K1, K2;          \
	VPCOMPRESSQ.Z V, K2, Z12;      \
	VPERMQ        Z12, Z31, Z12;   \
	VPCOMPRESSQ   V, K1, Z12;      \
	VMOVDQU64     Z12, (DI);       \
	VMOVDQU64     Z12, -64(R8);    \
	KMOVB         K1, AX;          \
	POPCNTL       AX, AX;          \
	LEAQ          (DI)(AX*8), DI;  \
	LEAQ          -64(R8)(AX*8), R8

#define LOAD4(at, A, B, C, D) \
	VMOVDQU64 (at), A;    \
	VMOVDQU64 64(at), B;  \
	VMOVDQU64 128(at), C; \
	VMOVDQU64 192(at), D

#define PLACE4(A, B, C, D) PLACE(A); PLACE(B); PLACE(C); PLACE(D)

// func partitionAVX512(words *uint64, n int, pivot uint64) int
//
// A block from each end is held in registers, which leaves room to write at both. What is unread
// lies from SI up to R9, and the next block comes from the side that has less room.
TEXT ·partitionAVX512(SB), NOSPLIT, $0-32
	MOVQ         words+0(FP), DI
	MOVQ         n+8(FP), CX
	VPBROADCASTQ pivot+16(FP), Z30
	VPMOVZXBQ    reversal<>(SB), Z31
	LEAQ         (DI)(CX*8), R8
	LEAQ         256(DI), SI
	LEAQ         -256(R8), R9
	LOAD4(DI, Z0, Z1, Z2, Z3)
	LOAD4(R9, Z4, Z5, Z6, Z7)

loop:
	CMPQ    SI, R9
	JEQ     held
	LEAQ    256(SI), R10
	LEAQ    -256(R9), R11
	LEAQ    256(DI), AX
	MOVQ    R11, BX
	CMPQ    SI, AX
	CMOVQLS SI, BX
	CMOVQLS R10, SI
	CMOVQHI R11, R9
	LOAD4(BX, Z8, Z9, Z10, Z11)
	PLACE4(Z8, Z9, Z10, Z11)
	JMP     loop

held:
	PLACE4(Z0, Z1, Z2, Z3)
	PLACE4(Z4, Z5, Z6, Z7)
	SUBQ words+0(FP), DI
	SHRQ $3, DI
	MOVQ DI, ret+24(FP)
	VZEROUPPER
	RET

// The networks are bitonic. Missing words count as the greatest, and are not stored.
#define SET_UP \
	VPMOVZXBQ reversal<>(SB), Z31; \
	MOVL      $0xaa, AX;           \
	KMOVB     AX, K1;              \
	MOVL      $0xcc, AX;           \
	KMOVB     AX, K2;              \
	MOVL      $0xf0, AX;           \
	KMOVB     AX, K3

#define LOAD(i, V) \
	RORXQ      $(8*i), BX, AX; \
	KMOVB      AX, K4;         \
	VPTERNLOGQ $255, V, V, V;  \
	VMOVDQU64  (64*i)(DI), K4, V

#define STORE(i, V) \
	RORXQ     $(8*i), BX, AX; \
	KMOVB     AX, K4;         \
	VMOVDQU64 V, K4, (64*i)(DI)

// EXCHANGE compares each lane with its partner in Z16. The lanes in K keep the greater.
#define EXCHANGE(V, K) \
	VPMINUQ   Z16, V, Z17;    \
	VPMAXUQ   Z16, V, K, Z17; \
	VMOVDQA64 Z17, V

#define APART1(V) VPSHUFD $0x4e, V, Z16; EXCHANGE(V, K1)
#define APART2(V) VPERMQ $0x4e, V, Z16; EXCHANGE(V, K2)
#define APART4(V) VSHUFI64X2 $0x4e, V, V, Z16; EXCHANGE(V, K3)
#define MIRROR4(V) VPERMQ $0x1b, V, Z16; EXCHANGE(V, K2)
#define MIRROR8(V) VPERMQ V, Z31, Z16; EXCHANGE(V, K3)

#define TWO(STEP) STEP(Z0); STEP(Z1)
#define EIGHT(STEP) TWO(STEP); STEP(Z2); STEP(Z3); STEP(Z4); STEP(Z5); STEP(Z6); STEP(Z7)

// These work within each of some registers: one sorts any lanes, and the other bitonic ones.
#define SORT(EACH) EACH(APART1); EACH(MIRROR4); EACH(APART1); EACH(MIRROR8); EACH(APART2); EACH(APART1)
#define MERGE(EACH) EACH(APART4); EACH(APART2); EACH(APART1)

// These work between two registers, lane by lane or with the second reversed.
#define ACROSS(A, B) VMOVDQA64 B, Z16; VPMAXUQ A, Z16, B; VPMINUQ A, Z16, A
#define MIRROR(A, B) VPERMQ B, Z31, Z16; VPMAXUQ A, Z16, B; VPMINUQ A, Z16, A
#define NEIGHBOURS(STEP) STEP(Z0, Z1); STEP(Z2, Z3); STEP(Z4, Z5); STEP(Z6, Z7)

// func sort16AVX512(words *uint64, present uint64)
TEXT ·sort16AVX512(SB), NOSPLIT, $0-16
	MOVQ words+0(FP), DI
	MOVQ present+8(FP), BX
	SET_UP
	LOAD(0, Z0); LOAD(1, Z1)
	SORT(TWO)
	MIRROR(Z0, Z1)
	MERGE(TWO)
	STORE(0, Z0); STORE(1, Z1)
	VZEROUPPER
	RET

// func sort64AVX512(words *uint64, present uint64)
TEXT ·sort64AVX512(SB), NOSPLIT, $0-16
	MOVQ words+0(FP), DI
	MOVQ present+8(FP), BX
	SET_UP
	LOAD(0, Z0); LOAD(1, Z1); LOAD(2, Z2); LOAD(3, Z3)
	LOAD(4, Z4); LOAD(5, Z5); LOAD(6, Z6); LOAD(7, Z7)
	SORT(EIGHT)

	NEIGHBOURS(MIRROR)
	MERGE(EIGHT)

	MIRROR(Z0, Z3); MIRROR(Z1, Z2); MIRROR(Z4, Z7); MIRROR(Z5, Z6)
	NEIGHBOURS(ACROSS)
	MERGE(EIGHT)

	MIRROR(Z0, Z7); MIRROR(Z1, Z6); MIRROR(Z2, Z5); MIRROR(Z3, Z4)
	ACROSS(Z0, Z2); ACROSS(Z1, Z3); ACROSS(Z4, Z6); ACROSS(Z5, Z7)
	NEIGHBOURS(ACROSS)
	MERGE(EIGHT)

	STORE(0, Z0); STORE(1, Z1); STORE(2, Z2); STORE(3, Z3)
	STORE(4, Z4); STORE(5, Z5); STORE(6, Z6); STORE(7, Z7)
	VZEROUPPER
	RET
