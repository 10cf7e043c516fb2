//go:build !purego

#include "textflag.h"

// SPREAD fills X with the byte in AX.
#define SPREAD(X) \
	IMULL  $0x01010101, AX; \
	MOVD   AX, X;           \
	PSHUFD $0, X, X

// func unquotedBlocks(text string) int
TEXT ·unquotedBlocks(SB), NOSPLIT, $0-24
	MOVQ text_base+0(FP), SI
	MOVQ text_len+8(FP), DX
	SUBQ $16, DX             // the offset of the last block
	MOVL $0x22, AX
	SPREAD(X1)
	MOVL $0x5c, AX
	SPREAD(X2)
	MOVL $0x1f, AX
	SPREAD(X3)
	XORQ CX, CX

compare:
	MOVOU    (SI)(CX*1), X0
	MOVO     X0, X4
	MOVO     X0, X5
	PCMPEQB  X1, X4         // a quote
	PMINUB   X3, X5
	PCMPEQB  X0, X5         // a control character
	PCMPEQB  X2, X0         // a backslash
	POR      X4, X0
	POR      X5, X0
	PMOVMSKB X0, AX
	TESTL    AX, AX
	JNZ      found
	ADDQ     $16, CX
	CMPQ     CX, DX
	JLE      compare
	LEAQ     16(DX), BX
	CMPQ     CX, BX
	JEQ      done
	MOVQ     DX, CX
	JMP      compare

found:
	BSFL AX, AX
	ADDQ AX, CX

done:
	MOVQ CX, ret+16(FP)
	RET

// func pairBlocks(a, b string, wantA, ignoreA, wantB, ignoreB byte) int
TEXT ·pairBlocks(SB), NOSPLIT, $0-48
	MOVQ    a_base+0(FP), SI
	MOVQ    b_base+16(FP), DI
	MOVQ    a_len+8(FP), DX
	SUBQ    $16, DX            // the offset of the last block
	MOVBLZX wantA+32(FP), AX
	SPREAD(X2)
	MOVBLZX ignoreA+33(FP), AX
	SPREAD(X3)
	MOVBLZX wantB+34(FP), AX
	SPREAD(X4)
	MOVBLZX ignoreB+35(FP), AX
	SPREAD(X5)
	XORQ    CX, CX

compare:
	MOVOU    (SI)(CX*1), X0
	MOVOU    (DI)(CX*1), X1
	POR      X3, X0
	POR      X5, X1
	PCMPEQB  X2, X0
	PCMPEQB  X4, X1
	PAND     X1, X0
	PMOVMSKB X0, AX
	TESTL    AX, AX
	JNZ      found
	ADDQ     $16, CX
	CMPQ     CX, DX
	JLE      compare
	LEAQ     16(DX), BX
	CMPQ     CX, BX
	JEQ      absent
	MOVQ     DX, CX
	JMP      compare

found:
	BSFL AX, AX
	ADDQ AX, CX
	MOVQ CX, ret+40(FP)
	RET

absent:
	MOVQ $-1, ret+40(FP)
	RET
