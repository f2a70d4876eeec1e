#include "textflag.h"

// A Snappy decoder is slow because each element's place depends on the one before, and its
// kind cannot be predicted. This one takes sixteen elements at a time, with no branch on any.
// It reads every byte of a window as if it were a tag, which gives a table from each position
// to the next. Composing the table with itself gives jumps of 2, 4, 8 and 16 elements, and from
// those the positions of the first sixteen. An element that cannot be taken jumps to itself.

DATA counting<>+0(SB)/8, $0x0706050403020100
DATA counting<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA counting<>+16(SB)/8, $0x1716151413121110
DATA counting<>+24(SB)/8, $0x1f1e1d1c1b1a1918
DATA counting<>+32(SB)/8, $0x2726252423222120
DATA counting<>+40(SB)/8, $0x2f2e2d2c2b2a2928
DATA counting<>+48(SB)/8, $0x3736353433323130
DATA counting<>+56(SB)/8, $0x3f3e3d3c3b3a3938
GLOBL counting<>(SB), RODATA|NOPTR, $64

#define SPLAT(value, Z) \
	MOVL         value, AX; \
	VPBROADCASTD AX, Z

#define LANES(mask, K) \
	MOVQ  mask, AX; \
	KMOVQ AX, K

#define ADD_EARLIER(shift) \
	VALIGND shift, Z31, Z9, Z10; \
	VPADDD  Z10, Z9, Z9

// A plan has each element's source address, its start in the output, and its shuffle and end;
// where the output is, or 0 for no plan; and whether to shuffle. While one plan is made, at BX,
// the one before is carried out, at R13.
#define SOURCES  0
#define STARTS   128
#define OUTPUT   160
#define SHUFFLED 168
#define SHUFFLES 192
#define PLAN     256

#define MOVE(i, starts) \
	MOVQ    (SOURCES+8*(i))(R13), AX; \
	MOVWLZX starts, CX;               \
	SHRQ    $16, starts;              \
	VMOVDQU (AX), Y0;                 \
	VMOVDQU Y0, (R15)(CX*1)

#define MOVE4(i, starts) \
	MOVE(i, starts);   \
	MOVE(i+1, starts); \
	MOVE(i+2, starts); \
	MOVE(i+3, starts)

#define SHUFFLE(i) \
	MOVQ     (SOURCES+8*(i))(R13), AX;    \
	MOVWLZX  (SHUFFLES+4*(i))(R13), DX;   \
	MOVWLZX  (SHUFFLES+4*(i)+2)(R13), CX; \
	VMOVDQU8 (R12)(DX*1), Z1;             \
	VPERMT2B (AX), Z1, Z0;                \
	VMOVDQU8 Z0, -64(R15)(CX*1)

#define SHUFFLE4(i) \
	SHUFFLE(i);   \
	SHUFFLE(i+1); \
	SHUFFLE(i+2); \
	SHUFFLE(i+3)

// func snappyAVX512(dst *byte, size int, src *byte, last, written, read int, shuffles *byte) (nowWritten, nowRead int)
TEXT ·snappyAVX512(SB), NOSPLIT, $576-72
	MOVQ dst+0(FP), R10
	MOVQ size+8(FP), R9
	LEAQ -64(R10)(R9*1), R9      // No move may start after this.
	MOVQ src+16(FP), R11
	MOVQ last+24(FP), R8
	ADDQ R11, R8
	MOVQ written+32(FP), DI
	ADDQ R10, DI
	MOVQ read+40(FP), SI
	ADDQ R11, SI
	LEAQ 63(SP), BX
	ANDQ $-64, BX
	LEAQ PLAN(BX), R13
	MOVQ $0, OUTPUT(R13)

	VMOVDQU8 counting<>(SB), Z16
	SPLAT($0x03030303, Z17)
	SPLAT($0x3f3f3f3f, Z18)
	SPLAT($0x40030202, Z19)      // By kind: an element's bytes, less a literal's length. Kind 3 is never taken.
	SPLAT($0x3e3e3e3e, Z20)      // Nor is a literal whose length is not in its tag, as it would end here or later.
	SPLAT($0x03020100, Z21)
	SPLAT($1, Z22)
	SPLAT($3, Z23)
	SPLAT($63, Z24)
	SPLAT($7, Z25)
	SPLAT($0xffff, Z26)
	SPLAT($0xff, Z27)
	SPLAT($0x700, Z28)
	SPLAT($32, Z29)
	SPLAT($64, Z30)
	VPXORD Z31, Z31, Z31
	LANES($0xf0f0f0f0f0f0f0f0, K4)
	LANES($0xff00ff00ff00ff00, K5)
	LANES($0xffff0000ffff0000, K6)
	LANES($0xffffffff00000000, K7)

window:
	MOVQ      $0, OUTPUT(BX)
	CMPQ      SI, R8
	JHI       move
	VMOVDQU8  (SI), Z0
	VPANDD    Z17, Z0, Z1
	VPTESTNMB Z17, Z0, K1
	VPSHUFB   Z1, Z19, Z1
	VPSRLW    $2, Z0, Z2
	VPANDD    Z18, Z2, Z2
	VPADDB    Z16, Z1, Z1
	VPADDB    Z2, Z1, K1, Z1
	VPCMPUB   $5, Z20, Z1, K1
	VMOVDQU8  Z16, K1, Z1        // Z1: the jump of one element.
	VPERMB    Z1, Z1, Z2
	VPERMB    Z2, Z2, Z3
	VPERMB    Z3, Z3, Z4
	VPERMB    Z4, Z4, Z5
	VMOVD     X5, DX
	ANDL      $0xff, DX          // DX: the bytes that the elements take.
	JZ        move

	VPBROADCASTB.Z X1, K4, Z6
	VPERMB         Z2, Z6, K5, Z6
	VPERMB         Z3, Z6, K6, Z6
	VPERMB         Z4, Z6, K7, Z6 // Z6: in all four bytes of each lane, an element's position.
	VPBROADCASTB   X5, Z5
	VPCMPD         $4, Z5, Z6, K1 // K1: the lanes that have one.
	VPADDB         Z21, Z6, Z7
	VPERMB         Z0, Z7, Z7     // Z7: its first bytes.
	VPTESTMD       Z23, Z7, K1, K2 // K2: the copies.
	VPTESTMD       Z22, Z7, K3    // K3: those of the short kind.

	VPSRLD   $2, Z7, Z8
	VPANDD   Z24, Z8, Z8
	VPANDD   Z25, Z8, K3, Z8
	VPADDD   Z23, Z8, K3, Z8
	VPADDD.Z Z22, Z8, K1, Z8     // Z8: the lengths.
	VPSRLD   $8, Z7, Z11
	VPANDD   Z26, Z11, Z11
	VPANDD   Z27, Z11, K3, Z11
	VPSLLD   $3, Z7, Z7
	VPTERNLOGD $0xf8, Z28, Z7, K3, Z11 // Z11: the copies' distances back.

	VMOVDQA32 Z8, Z9
	ADD_EARLIER($15)
	ADD_EARLIER($14)
	ADD_EARLIER($12)
	ADD_EARLIER($8)
	VALIGND   $15, Z9, Z9, Z10
	VMOVD     X10, R12
	VPSUBD    Z8, Z9, Z9         // Z9: where each starts in the output.

	MOVQ         DI, AX
	SUBQ         R10, AX
	VPBROADCASTD AX, Z10
	VPADDD       Z9, Z10, Z10
	VPSUBD       Z22, Z11, Z12
	VPCMPUD      $5, Z10, Z12, K2, K1 // A distance of 0, or to before the start.
	KORTESTW     K1, K1
	JNZ          move
	ADDQ         DI, R12
	CMPQ         R12, R9
	JHI          move

	// Plain moves will not do for an element that is long or overlaps its own output. Nor do they
	// suit many near copies, as in sorted integers: each would wait for the last store to finish.
	VPCMPUD    $1, Z8, Z11, K2, K1
	VPCMPUD    $6, Z29, Z8, K3
	KORW       K1, K3, K1
	KMOVW      K1, CX
	VPCMPUD    $2, Z30, Z11, K2, K3 // K3: the near copies.
	KMOVW      K3, R15
	POPCNTL    R15, AX
	SHRL       $2, AX
	ORL        CX, AX
	MOVW       AX, SHUFFLED(BX)
	CMOVLEQ    AX, R15
	KMOVW      R15, K1
	KANDNW     K2, K1, K2           // A near copy that is shuffled needs no source.
	VPSLLD.Z   $7, Z11, K3, Z12
	VPADDD     Z8, Z12, Z12
	VPADDD     Z8, Z9, Z13
	VPSLLD     $16, Z13, Z13
	VPORD      Z13, Z12, Z12
	VMOVDQA32  Z12, SHUFFLES(BX)

	VPSRLD        $24, Z6, Z6
	VPADDD        Z22, Z6, Z6
	VPSUBD        Z11, Z9, K2, Z6 // Z6: the sources, from SI for literals and from DI for copies.
	VPBROADCASTQ  SI, Z12
	VPBROADCASTQ  DI, Z13
	KSHIFTRW      $8, K2, K3
	VPBLENDMQ     Z13, Z12, K2, Z14
	VPBLENDMQ     Z13, Z12, K3, Z12
	VPMOVSXDQ     Y6, Z7
	VEXTRACTI64X4 $1, Z6, Y6
	VPMOVSXDQ     Y6, Z6
	VPADDQ        Z14, Z7, Z7
	VPADDQ        Z12, Z6, Z6
	VMOVDQA64     Z7, SOURCES(BX)
	VMOVDQA64     Z6, (SOURCES+64)(BX)

	VPMOVDW   Z9, Y9
	VMOVDQA   Y9, STARTS(BX)
	MOVQ      DI, OUTPUT(BX)
	MOVQ      R12, DI
	ADDQ      DX, SI

move:
	MOVQ  OUTPUT(R13), R15
	TESTQ R15, R15
	JZ    next
	CMPW  SHUFFLED(R13), $0
	JNE   shuffle
	MOVQ  STARTS(R13), DX
	MOVQ  (STARTS+8)(R13), R12
	MOVE4(0, DX)
	MOVQ  (STARTS+16)(R13), DX
	MOVE4(4, R12)
	MOVQ  (STARTS+24)(R13), R12
	MOVE4(8, DX)
	MOVE4(12, R12)

next:
	XCHGQ BX, R13
	CMPQ  OUTPUT(R13), $0
	JNE   window

	SUBQ R10, DI
	MOVQ DI, nowWritten+56(FP)
	SUBQ R11, SI
	MOVQ SI, nowRead+64(FP)
	VZEROUPPER
	RET

// Z0 holds the last 64 bytes of output, and each element shifts in more: from Z0 itself if it is a
// near copy, and otherwise from memory.
shuffle:
	MOVQ     shuffles+48(FP), R12
	VMOVDQU8 -64(R15), Z0
	SHUFFLE4(0)
	SHUFFLE4(4)
	SHUFFLE4(8)
	SHUFFLE4(12)
	JMP      next
