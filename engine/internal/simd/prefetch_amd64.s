#include "textflag.h"

// func prefetch(data *byte, words *uint64, n int, shift uint)
TEXT ·prefetch(SB), NOSPLIT, $0-32
	MOVQ data+0(FP), DI
	MOVQ words+8(FP), SI
	MOVQ n+16(FP), BX
	MOVQ shift+24(FP), CX

loop:
	MOVQ       (SI), AX
	SHRQ       CX, AX
	PREFETCHT1 (DI)(AX*1)
	ADDQ       $8, SI
	DECQ       BX
	JNZ        loop
	RET
