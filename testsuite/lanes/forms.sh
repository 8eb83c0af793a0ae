#!/bin/sh
# Each form at each instruction set has the plain build's bits, under other flags too; the report says what was done.
# requires: unsanitized
. "$SRCDIR/testsuite/lib/script.sh"
[ "$(uname -m)" = x86_64 ] || unsupported "the names of the forms are those of x86-64"
source=$SRCDIR/testsuite/lanes/parts/loops.c
$CC -w "$source" -o plain -lm
expected=$(./plain)

for flags in -O2 '-O2 -g -fcompare-debug' '-O3 -flto' '-O2 -fPIC -fstack-protector-all' '-O2 -march=native -ffp-contract=off'; do
    # shellcheck disable=SC2086
    $CC $flags -Wall -Werror -fplugin=spar.so "$source" -o program -lm
    nm program | grep -q 'multiply.*avx512_lanes' || fail "no lanes under $flags"
    for set in sse2 avx2 avx512; do
        for form in auto written lanes; do
            expect_output "$expected" env SPAR_SIMD=$set SPAR_FORM=$form ./program
        done
    done
done
expect_failure 'SPAR_SIMD is "mmx"; set it to sse2' env SPAR_SIMD=mmx ./program
expect_failure 'SPAR_FORM is "fast"; set it to auto' env SPAR_FORM=fast ./program

$CC -O2 -fplugin=spar.so -fspar-report -c "$source" 2>report
for note in 'distributed, tiled with it, and unrolled and jammed' 'is interchanged with it' 'reads from a packed copy' \
    'waits in a register' 'in vector lanes, under masks' 'goes through a transposed buffer' 'picks its elements from whole vectors' \
    'stays as written, because this uses a volatile object'; do
    grep -q "$note" report || fail "the report does not say: $note"
done

for flags in -fno-spar-tune -fsanitize=undefined -O1; do
    $CC -O2 $flags -fplugin=spar.so "$source" -o program -lm
    if nm program | grep '_lanes\.'; then fail "lanes under $flags"; fi
    expect_output "$expected" ./program
done
expect_failure 'unknown SPar option' "$CC" -fplugin=spar.so -fno-spar-tuning -c "$source"
