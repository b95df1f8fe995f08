//go:build !purego

#include "textflag.h"

// BUCKETS looks up both halves of the 32 bytes at offset, and leaves in out
// the buckets that allow each byte.
#define BUCKETS(offset, low, high, out) \
	VMOVDQU offset(SI)(AX*1), out \
	VPSRLW  $4, out, Y3           \
	VPAND   Y6, out, out          \
	VPAND   Y6, Y3, Y3            \
	VPSHUFB out, low, out         \
	VPSHUFB Y3, high, Y3          \
	VPAND   Y3, out, out

// func skipVector(nibbles *[3][2][16]uint8, text []byte) (at int, found bool)
TEXT ·skipVector(SB), NOSPLIT, $0-41
	MOVQ nibbles+0(FP), DI
	MOVQ text_base+8(FP), SI
	MOVQ text_len+16(FP), CX
	SUBQ $34, CX              // the last position from which 32 + 2 bytes can be read
	XORQ AX, AX

	VBROADCASTI128 0(DI), Y8
	VBROADCASTI128 16(DI), Y9
	VBROADCASTI128 32(DI), Y10
	VBROADCASTI128 48(DI), Y11
	VBROADCASTI128 64(DI), Y12
	VBROADCASTI128 80(DI), Y13
	MOVL           $0x0f, DX
	VMOVD          DX, X6
	VPBROADCASTB   X6, Y6
	VPXOR          Y7, Y7, Y7
	JMP            test

loop:
	BUCKETS(0, Y8, Y9, Y0)
	BUCKETS(1, Y10, Y11, Y1)
	BUCKETS(2, Y12, Y13, Y2)
	VPAND     Y1, Y0, Y0
	VPAND     Y2, Y0, Y0
	VPCMPEQB  Y7, Y0, Y0
	VPMOVMSKB Y0, DX
	XORL      $-1, DX    // a bit for each position that some bucket allows
	JNZ       found
	ADDQ      $32, AX

test:
	CMPQ AX, CX
	JLE  loop
	MOVQ AX, at+32(FP)
	MOVB $0, found+40(FP)
	VZEROUPPER
	RET

found:
	BSFL DX, DX
	ADDQ DX, AX
	MOVQ AX, at+32(FP)
	MOVB $1, found+40(FP)
	VZEROUPPER
	RET
