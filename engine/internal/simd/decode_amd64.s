#include "textflag.h"

#define BROADCAST(value, X, Y) \
	MOVL         value, AX; \
	VMOVD        AX, X;     \
	VPBROADCASTD X, Y

// Eight values fill CX bytes. Each half of the register loads the bytes of four of them, shuffles
// four bytes into each value's lane, and shifts and masks away the neighbours. SET_UP leaves in BX
// the byte in which the upper four start, in Y2 the shifts, in Y3 the shuffle, in Y4 the mask,
// and in Y5 the largest values so far.
#define SET_UP \
	MOVQ       CX, BX;                  \
	SHRQ       $1, BX;                  \
	MOVQ       $0x0706050403020100, AX; \
	VMOVQ      AX, X0;                  \
	VPMOVZXBD  X0, Y0;                  \
	BROADCAST(CX, X1, Y1);              \
	VPMADDWD   Y1, Y0, Y0;              \
	BROADCAST($7, X1, Y1);              \
	VPAND      Y1, Y0, Y2;              \
	VPSRLD     $3, Y0, Y0;              \
	BROADCAST(BX, X1, Y1);              \
	VPERM2I128 $0x08, Y1, Y1, Y1;       \
	VPSUBD     Y1, Y0, Y0;              \
	BROADCAST($0x01010101, X1, Y1);     \
	VPMULLD    Y1, Y0, Y0;              \
	BROADCAST($0x03020100, X1, Y1);     \
	VPADDD     Y1, Y0, Y3;              \
	MOVL       $1, R8;                  \
	SHLL       CX, R8;                  \
	DECL       R8;                      \
	BROADCAST(R8, X4, Y4);              \
	VPXOR      Y5, Y5, Y5

#define UNPACK_GROUP \
	VMOVDQU     (SI), X0;               \
	VINSERTI128 $1, (SI)(BX*1), Y0, Y0; \
	VPSHUFB     Y3, Y0, Y0;             \
	VPSRLVD     Y2, Y0, Y0;             \
	VPAND       Y4, Y0, Y0;             \
	VPMAXUD     Y0, Y5, Y5;             \
	VMOVDQU     Y0, (DI);               \
	ADDQ        CX, SI;                 \
	ADDQ        $32, DI

#define LARGEST_TO_AX \
	VEXTRACTI128 $1, Y5, X0;    \
	VPMAXUD      X0, X5, X5;    \
	VPSHUFD      $0x4e, X5, X0; \
	VPMAXUD      X0, X5, X5;    \
	VPSHUFD      $0xb1, X5, X0; \
	VPMAXUD      X0, X5, X5;    \
	VMOVD        X5, AX;        \
	VZEROUPPER

// func unpackAVX2(dst *uint32, src *byte, groups int, width uint) (largest uint32)
TEXT ·unpackAVX2(SB), NOSPLIT, $0-36
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ groups+16(FP), DX
	MOVQ width+24(FP), CX
	SET_UP

group:
	UNPACK_GROUP
	DECQ DX
	JNZ  group
	LARGEST_TO_AX
	MOVL AX, largest+32(FP)
	RET

// It takes runs whose header is one byte: the longer are few, and cost little for each value.
//
// func unpackRunsAVX2(dst *uint32, room int, src *byte, size int, width uint) (values, bytes int, largest uint32)
TEXT ·unpackRunsAVX2(SB), NOSPLIT, $0-60
	MOVQ dst+0(FP), DI
	MOVQ room+8(FP), R9
	LEAQ (DI)(R9*4), R9
	MOVQ src+16(FP), SI
	MOVQ size+24(FP), R10
	ADDQ SI, R10
	MOVQ width+32(FP), CX
	SET_UP
	LEAQ 15(CX), R11
	SHRQ $3, R11               // The bytes of a repeated run, with its header.

run:
	MOVBQSX (SI), DX
	CMPQ    DX, $2
	JLT     done
	SHRQ    $1, DX
	JCC     repeated
	MOVQ    DX, AX
	IMULQ   CX, AX
	ADDQ    SI, AX
	SHLQ    $5, DX
	ADDQ    DI, DX
	CMPQ    AX, R10
	JCC     done
	CMPQ    DX, R9
	JHI     done
	INCQ    SI

group:
	UNPACK_GROUP
	CMPQ DI, DX
	JCS  group
	JMP  run

repeated:
	LEAQ         (DI)(DX*4), DX
	LEAQ         (SI)(R11*1), AX
	CMPQ         AX, R10
	JHI          done
	CMPQ         DX, R9
	JHI          done
	VPBROADCASTD 1(SI), Y0
	VPAND        Y4, Y0, Y0
	VPMAXUD      Y0, Y5, Y5
	MOVQ         AX, SI

fill:
	VMOVDQU Y0, (DI)
	VMOVDQU Y0, 32(DI)
	VMOVDQU Y0, 64(DI)
	VMOVDQU Y0, 96(DI)
	ADDQ    $128, DI
	CMPQ    DI, DX
	JCS     fill
	MOVQ    DX, DI
	JMP     run

done:
	SUBQ dst+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, values+40(FP)
	SUBQ src+16(FP), SI
	MOVQ SI, bytes+48(FP)
	LARGEST_TO_AX
	MOVL AX, largest+56(FP)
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
