#!/bin/sh
# In NVIDIA's PTX, negations of 16 bits and moves of an integer's halves are replaced, and nothing else changes.
. "$SRCDIR/testsuite/lib/script.sh"

"$CC" -D_GNU_SOURCE -I"$SRCDIR/runtime" "$SRCDIR/testsuite/opencl/parts/mend.c" "$SRCDIR/runtime/opencl/ptx.c" -o mend

cat >harmless <<'END'
.version 9.0
.target sm_90, texmode_independent
	neg.s32 	%r2, %r1;
	add.s16 	%rs3, %rs2, -1;
	cvt.s32.s16 	%r3, %rs3;
	mov.b64 	{%r8, %r9}, %fd1;
	mov.b64 	%rd2, %rd1;
	// neg.s16 	%rs2, %rs1;
END
cat >unsafe <<'END'
	neg.s16 	%rs22, %rs21;
	abs.s16 	%rs5, %rs5;
	sub.s16 	%rs7, 5, %rs6;
	mov.b64 	{%r1, %r2}, %rd10;
	mov.b64 	%rd10, {%r3, %r2};
	ret;
END
cat harmless - >expected <<'END'
	{ .reg .b32 %wide<2>; cvt.s32.s16 %wide0, %rs21; neg.s32 %wide0, %wide0; cvt.u16.u32 %rs22, %wide0; }
	{ .reg .b32 %wide<2>; cvt.s32.s16 %wide0, %rs5; abs.s32 %wide0, %wide0; cvt.u16.u32 %rs5, %wide0; }
	{ .reg .b32 %wide<2>; cvt.s32.s16 %wide0, 5; cvt.s32.s16 %wide1, %rs6; sub.s32 %wide0, %wide0, %wide1; cvt.u16.u32 %rs7, %wide0; }
	{ .reg .b64 %wide<2>; cvt.u32.u64 %r1, %rd10; shr.u64 %wide0, %rd10, 32; cvt.u32.u64 %r2, %wide0; }
	{ .reg .b64 %wide<2>; .reg .b32 %half<2>; mov.u32 %half0, %dynamic_smem_size; shr.u32 %half0, %half0, 30; xor.b32 %half1, %half0, %r2; xor.b32 %half0, %half0, %r3; cvt.u64.u32 %wide0, %half0; cvt.u64.u32 %wide1, %half1; shl.b64 %wide1, %wide1, 32; or.b64 %rd10, %wide0, %wide1; }
	ret;
END
expect_output unchanged ./mend <harmless
expect_output unchanged ./mend <unsafe
cat harmless unsafe | ./mend | diff expected -
