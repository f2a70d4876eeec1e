#include "textflag.h"

// func prefetch(data *byte, words *uint64, n int, shift uint, last int)
//
// The last byte is asked for too, since a load that reaches into the next line would wait for it.
TEXT ·prefetch(SB), NOSPLIT, $0-40
	MOVQ data+0(FP), DI
	MOVQ words+8(FP), SI
	MOVQ n+16(FP), BX
	MOVQ shift+24(FP), CX
	MOVQ last+32(FP), DX
	ADDQ DI, DX

loop:
	MOVQ       (SI), AX
	SHRQ       CX, AX
	PREFETCHT1 (DI)(AX*1)
	PREFETCHT1 (DX)(AX*1)
	ADDQ       $8, SI
	DECQ       BX
	JNZ        loop
	RET
