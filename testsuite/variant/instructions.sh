#!/bin/sh
# Neither a file nor a careless assumption can choose instructions that the processor lacks.
. "$SRCDIR/testsuite/variant/parts/common.sh"
[ "$(uname -m)" = x86_64 ] || unsupported "needs x86-64"

program 'cpu_simd>=sve' 'cpu_microarchitecture=neoverse-n1' 'cpu_isa=riscv64' 'x_a=1'
refuses 'Platform.toml:2: cpu_simd = "sve2" selects v1, but this processor lacks' '\ncpu_simd = "sve2"'
refuses 'Platform.toml:1: cpu_microarchitecture = .* selects v2' 'cpu_microarchitecture = "neoverse-n1"'
refuses 'Platform.toml:1: cpu_isa = .* selects v3' 'cpu_isa = "riscv64"'
picks 4 'cpu_simd = "sve2"\nx_a = 1'

# No processor has both of these.
program 'x_a=1'
sed -i 's/int v1/__attribute__((target("xop", "avx512f"))) &/' pick.c
$CC -O2 -fplugin=spar.so pick.c -o pick
picks 0 'x_a = 1'
SPAR_STATS=1 ./pick 2>&1 | grep -Eq 'v1 lost: its target is (xop|avx512f), which this processor lacks' || fail "no reason"

program 'cpu_simd>=avx2'
sed -i 's/int v1/__attribute__((target("avx2"))) &/' pick.c
$CC -O2 -fplugin=spar.so pick.c -o pick
picks "$(grep -m1 -cw avx2 /proc/cpuinfo)" ''
picks 0 'cpu_simd = "sse2"'
