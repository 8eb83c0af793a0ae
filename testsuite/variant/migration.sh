#!/bin/sh
# A platform file of format 1 means what it meant to SPar 0.1.  The expected lines are what that release printed.
. "$SRCDIR/testsuite/variant/parts/common.sh"
export LC_ALL=C

printf '%b' '\0357\0273\0277# caf\0351, in Latin-1\r' 'cpu_simd = avx2\r' 'CPU_Count=+0_2 # two\r\n' \
    "\t'mem_size' = 1.5G\n" 'cpu_model = 7_000\n' 'cpu_L1_latency = 1.50ns\n' 'acc_cudacc = 9.0\n' \
    'acc_cudatoolkit = 12.10\n' 'acc_cudadriver = 535.104.05\n' 'x_zeros = 007\n' 'x_word = true\n' 'x_inf = -inf\n' \
    'x_day = 2024-01-31\n' 'x_huge = 99999999999999999999\n' 'x_near = 1e\n' 'x_hex = 0xG\n' 'x_lead = 01e3\n' \
    "x_quotes = 'a \"b\\\\'\n" 'x_escapes = "\\"\\\\\t#"\n' 'x_latin = "caf\0351\0177"\n' 'x_utf = "caf\0303\0251"' >old.toml
printf '%b\n' 'cpu_count = "+0_2"' 'cpu_model = "7_000"' 'cpu_simd = "avx2"' 'cpu_L1_latency = "1.50ns"' \
    'mem_size = "1.5G"' 'acc_cudacc = "9.0"' 'acc_cudatoolkit = "12.10"' 'acc_cudadriver = "535.104.05"' \
    'x_zeros = "007"' 'x_word = "true"' 'x_inf = "-inf"' 'x_day = "2024-01-31"' 'x_huge = "99999999999999999999"' \
    'x_near = "1e"' 'x_hex = "0xG"' 'x_lead = "01e3"' 'x_quotes = "a \\"b\\\\"' 'x_escapes = "\\"\\\\\t#"' \
    'x_latin = "caf\0351\0177"' 'x_utf = "caf\0303\0251"' >expected
cp old.toml Platform.toml
spar-info | grep -aE '^(cpu_(count|model|simd|L1_latency)|mem_size|acc_cuda|x_)' | diff -a expected -
cmp old.toml Platform.toml

program 'acc_cudatoolkit>=12.10, x_zeros=7, acc_cudacc=90'
expect_output 1 ./pick
