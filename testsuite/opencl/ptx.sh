#!/bin/sh
# In NVIDIA's PTX, the instructions that may negate 16 bits become ones of 32, and no others change.
. "$SRCDIR/testsuite/lib/script.sh"

"$CC" -D_GNU_SOURCE -I"$SRCDIR/runtime" "$SRCDIR/testsuite/opencl/parts/widen.c" "$SRCDIR/runtime/opencl/ptx.c" -o widen

cat >harmless <<'END'
.version 9.0
.target sm_90, texmode_independent
	neg.s32 	%r2, %r1;
	add.s16 	%rs3, %rs2, -1;
	cvt.s32.s16 	%r3, %rs3;
	// neg.s16 	%rs2, %rs1;
END
cat >narrow <<'END'
	neg.s16 	%rs22, %rs21;
	abs.s16 	%rs5, %rs5;
	sub.s16 	%rs7, 5, %rs6;
	ret;
END
cat harmless - >expected <<'END'
	{ .reg .b32 %wide<2>; cvt.s32.s16 %wide0, %rs21; neg.s32 %wide0, %wide0; cvt.u16.u32 %rs22, %wide0; }
	{ .reg .b32 %wide<2>; cvt.s32.s16 %wide0, %rs5; abs.s32 %wide0, %wide0; cvt.u16.u32 %rs5, %wide0; }
	{ .reg .b32 %wide<2>; cvt.s32.s16 %wide0, 5; cvt.s32.s16 %wide1, %rs6; sub.s32 %wide0, %wide0, %wide1; cvt.u16.u32 %rs7, %wide0; }
	ret;
END
expect_output unchanged ./widen <harmless
expect_output unchanged ./widen <narrow
cat harmless narrow | ./widen | diff expected -
