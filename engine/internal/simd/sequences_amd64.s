#include "go_asm.h"
#include "textflag.h"

// A column's matches are short, many and far back. A loop that decodes and copies each in turn
// waits for memory, and mispredicts. So these two each take a batch, with no branch that depends on
// the usual sequence; and the second is short enough for many of its loads to be under way at once.

#define LITERALS (SequenceDecoder_Tables+const_LiteralsCode*4096)
#define DISTANCE (SequenceDecoder_Tables+const_DistanceCode*4096)
#define MATCH    (SequenceDecoder_Tables+const_MatchCode*4096)

// DX holds the eight bytes at SI, of which the low BX bits are unread. This makes those 56 or more.
#define REFILL \
	MOVL BX, CX;  \
	XORL $63, CX; \
	SHRL $3, CX;  \
	SUBQ CX, SI;  \
	ORL  $56, BX; \
	MOVQ (SI), DX

#define TAKE(bits, to) \
	MOVBLZX bits, CX;   \
	SUBL    CX, BX;     \
	SHRXQ   BX, DX, to; \
	BZHIQ   CX, to, to

#define NUMBER(table, state, to) \
	TAKE((table+SequenceState_ExtraBits)(R8)(state*8), to); \
	ADDL (table+SequenceState_Base)(R8)(state*8), to

#define ADVANCE(table, state) \
	TAKE((table+SequenceState_StateBits)(R8)(state*8), AX);   \
	MOVWLZX (table+SequenceState_Next)(R8)(state*8), state; \
	ADDL    AX, state

// func decodeSequencesBMI2(d *SequenceDecoder, out *Sequence, n int, stream *byte) int
TEXT ·decodeSequencesBMI2(SB), NOSPLIT, $24-40
	MOVQ d+0(FP), R8
	MOVQ out+8(FP), DI
	MOVQ n+16(FP), AX
	LEAQ (AX)(AX*2), AX
	LEAQ (DI)(AX*4), AX
	MOVQ AX, end-8(SP)
	MOVQ stream+24(FP), SI
	LEAQ 16(SI), AX
	MOVQ AX, lowest-16(SP)
	MOVQ SequenceDecoder_Unread(R8), BX
	LEAQ -56(BX), AX
	SHRQ $3, AX
	ADDQ AX, SI
	ANDL $7, BX
	ORL  $56, BX
	MOVQ (SequenceDecoder_States+8*const_LiteralsCode)(R8), R9
	MOVQ (SequenceDecoder_States+8*const_DistanceCode)(R8), R10
	MOVQ (SequenceDecoder_States+8*const_MatchCode)(R8), R11
	MOVQ (SequenceDecoder_Recent+0)(R8), R12
	MOVQ (SequenceDecoder_Recent+8)(R8), R13
	MOVQ (SequenceDecoder_Recent+16)(R8), R14
	PCALIGN $64

next:
	REFILL
	MOVL BX, before-24(SP)
	NUMBER(DISTANCE, R10, R15)
	NUMBER(MATCH, R11, AX)
	MOVL AX, Sequence_Match(DI)
	NUMBER(LITERALS, R9, BP)
	MOVL BP, Sequence_Literals(DI)
	CMPL BX, $27
	JLT  fewBits

advance:
	ADVANCE(LITERALS, R9)
	ADVANCE(MATCH, R11)
	ADVANCE(DISTANCE, R10)

	// CX is the choice of a recent distance, from 1 to 4, or more for a new one.
	MOVQ    R15, CX
	CMPL    BP, $1
	ADCQ    $0, CX
	MOVL    $5, AX
	SUBQ    $3, R15
	CMOVQHI AX, CX
	LEAQ    -1(R12), AX
	CMPL    CX, $4
	CMOVQEQ AX, R15
	CMPL    CX, $3
	CMOVQEQ R14, R15
	CMOVQCC R13, R14
	CMPL    CX, $2
	CMOVQEQ R13, R15
	CMOVQCC R12, R13
	CMOVQCC R15, R12
	MOVL    R12, Sequence_Distance(DI)
	ADDQ    $Sequence__size, DI
	CMPQ    SI, lowest-16(SP)
	JCS     done
	CMPQ    DI, end-8(SP)
	JCS     next

done:
	SUBQ stream+24(FP), SI
	LEAQ (BX)(SI*8), BX
	MOVQ BX, SequenceDecoder_Unread(R8)
	MOVQ R9, (SequenceDecoder_States+8*const_LiteralsCode)(R8)
	MOVQ R10, (SequenceDecoder_States+8*const_DistanceCode)(R8)
	MOVQ R11, (SequenceDecoder_States+8*const_MatchCode)(R8)
	MOVQ R12, (SequenceDecoder_Recent+0)(R8)
	MOVQ R13, (SequenceDecoder_Recent+8)(R8)
	MOVQ R14, (SequenceDecoder_Recent+16)(R8)
	MOVQ DI, AX
	SUBQ out+8(FP), AX
	XORL DX, DX
	MOVL $Sequence__size, CX
	DIVL CX
	MOVQ AX, ret+32(FP)
	RET

fewBits:
	TESTL BX, BX
	JLT   tooMany
	REFILL
	JMP   advance

tooMany:
	MOVL before-24(SP), BX
	JMP  done

// func executeSequencesAVX2(dst *byte, size, written int, literals *byte, count int, sequences *Sequence, n int) (done, nowWritten, used int)
TEXT ·executeSequencesAVX2(SB), NOSPLIT, $0-80
	MOVQ dst+0(FP), R8
	MOVQ size+8(FP), R9
	SUBQ $const_SequenceSlack, R9
	MOVQ written+16(FP), DI
	MOVQ literals+24(FP), SI
	MOVQ count+32(FP), R10
	ADDQ SI, R10
	MOVQ sequences+40(FP), R11
	MOVQ n+48(FP), R12
	PCALIGN $64

next:
	MOVL Sequence_Literals(R11), AX
	MOVL Sequence_Match(R11), BX
	MOVL Sequence_Distance(R11), CX
	LEAQ (SI)(AX*1), R13 // Where the literals end,
	LEAQ (DI)(AX*1), DX  // and where the match starts,
	LEAQ (DX)(BX*1), R14 // ends,
	MOVQ DX, R15         // and comes from.
	SUBQ CX, R15
	JLT  done
	CMPQ R13, R10
	JHI  done
	CMPQ R14, R9
	JGT  done
	TESTL CX, CX
	JEQ  done
	VMOVDQU (SI), Y0
	VMOVDQU Y0, (R8)(DI*1)
	CMPL    AX, $32
	JHI     moreLiterals

match:
	VMOVDQU (R8)(R15*1), Y0
	VMOVDQU Y0, (R8)(DX*1)
	CMPL    BX, $32
	JHI     moreMatch
	CMPL    BX, CX
	JHI     moreMatch

step:
	MOVQ R13, SI
	MOVQ R14, DI
	ADDQ $Sequence__size, R11
	DECQ R12
	JNE  next

done:
	MOVQ n+48(FP), AX
	SUBQ R12, AX
	MOVQ AX, done+56(FP)
	MOVQ DI, nowWritten+64(FP)
	SUBQ literals+24(FP), SI
	MOVQ SI, used+72(FP)
	VZEROUPPER
	RET

moreLiterals:
	ADDQ    $32, SI
	ADDQ    $32, DI
	VMOVDQU (SI), Y0
	VMOVDQU Y0, (R8)(DI*1)
	SUBL    $32, AX
	CMPL    AX, $32
	JHI     moreLiterals
	JMP     match

	// Of each copy, only as much is right as the distance is long. A pattern is the same at twice
	// its distance, so that doubles until it is a whole register.
moreMatch:
	CMPQ    CX, $32
	JCC     farMatch
	ADDQ    CX, DX
	ADDQ    CX, CX
	CMPQ    DX, R14
	JCC     step
	VMOVDQU (R8)(R15*1), Y0
	VMOVDQU Y0, (R8)(DX*1)
	JMP     moreMatch

farMatch:
	ADDQ    $32, DX
	ADDQ    $32, R15
	CMPQ    DX, R14
	JCC     step
	VMOVDQU (R8)(R15*1), Y0
	VMOVDQU Y0, (R8)(DX*1)
	JMP     farMatch
