//go:build !purego

#include "textflag.h"

// A quote, a backslash, the last control character, and n.
DATA  marks<>+0(SB)/4, $0x6e1f5c22
GLOBL marks<>(SB), RODATA|NOPTR, $4

// func inStringBlocks(text string) int
TEXT ·inStringBlocks(SB), NOSPLIT, $0-24
	MOVQ         text_base+0(FP), SI
	MOVQ         text_len+8(FP), DX
	SUBQ         $32, DX             // the last offset of a whole block
	VPBROADCASTB marks<>+0(SB), Y1
	VPBROADCASTB marks<>+1(SB), Y2
	VPBROADCASTB marks<>+2(SB), Y3
	VPBROADCASTB marks<>+3(SB), Y4
	XORL         CX, CX
	XORL         R8, R8              // 1 if the block before ended in a backslash

compare:
	// Each mask has a bit for each byte of the block.
	VMOVDQU   (SI)(CX*1), Y0
	VPCMPEQB  Y1, Y0, Y5
	VPMOVMSKB Y5, AX             // quotes
	VPCMPEQB  Y4, Y0, Y6
	VPOR      Y5, Y6, Y6
	VPMOVMSKB Y6, BX
	NOTL      BX                 // what may not follow a backslash here
	VPMINUB   Y3, Y0, Y6
	VPCMPEQB  Y0, Y6, Y6
	VPMOVMSKB Y6, DI             // control characters
	VPCMPEQB  Y2, Y0, Y6
	VPMOVMSKB Y6, R9             // backslashes
	LEAQ      (R8)(R9*2), R10    // what follows a backslash
	ANDL      R10, BX
	ORL       R10, AX
	XORL      R10, AX            // quotes that do not
	ORL       DI, AX
	ORL       BX, AX
	JNZ       found
	SHRQ      $32, R10
	MOVL      R10, R8
	ADDQ      $32, CX
	CMPQ      CX, DX
	JLE       compare
	JMP       done

found:
	BSFL AX, AX
	ADDQ AX, CX
	XORL R8, R8
	BTL  AX, R10
	ADCL $0, R8

done:
	SUBQ R8, CX         // back to the start of an escape
	MOVQ CX, ret+16(FP)
	VZEROUPPER
	RET

// func pairBlocks(a, b string, wantA, ignoreA, wantB, ignoreB byte) int
TEXT ·pairBlocks(SB), NOSPLIT, $0-48
	MOVQ         a_base+0(FP), SI
	MOVQ         b_base+16(FP), DI
	MOVQ         a_len+8(FP), DX
	SUBQ         $32, DX            // the offset of the last block
	LEAQ         wantA+32(FP), AX
	VPBROADCASTB 0(AX), Y2
	VPBROADCASTB 1(AX), Y3
	VPBROADCASTB 2(AX), Y4
	VPBROADCASTB 3(AX), Y5
	XORL         CX, CX

compare:
	VPOR      (SI)(CX*1), Y3, Y0
	VPOR      (DI)(CX*1), Y5, Y1
	VPCMPEQB  Y2, Y0, Y0
	VPCMPEQB  Y4, Y1, Y1
	VPAND     Y1, Y0, Y0
	VPMOVMSKB Y0, AX
	TESTL     AX, AX
	JNZ       found
	CMPQ      CX, DX
	JEQ       absent
	ADDQ      $32, CX
	CMPQ      CX, DX
	CMOVQGT   DX, CX
	JMP       compare

found:
	BSFL AX, AX
	ADDQ AX, CX
	MOVQ CX, ret+40(FP)
	VZEROUPPER
	RET

absent:
	MOVQ $-1, ret+40(FP)
	VZEROUPPER
	RET
