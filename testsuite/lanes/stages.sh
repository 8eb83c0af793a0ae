#!/bin/sh
# A stage that changes only its item's variables takes several items at once, and a fault still belongs to one item.
# requires: unsanitized
. "$SRCDIR/testsuite/lib/script.sh"
[ "$(uname -m)" = x86_64 ] || unsupported "elsewhere GCC contracts products, and stages then stay as written"
source=$SRCDIR/testsuite/lanes/parts/stages.c
$CC -w "$source" -o plain
./plain >whole
if ./plain fault >cut-short; then fail "the plain build does not fault"; fi
$CC -O2 -g -fchecking -Wall -Werror -fplugin=spar.so -fspar-report "$source" -o program 2>report
[ "$(grep -c 'runs in vector lanes' report)" = 2 ] || fail "two stages should run in lanes: $(cat report)"
grep -q 'one by one: an item may leave the loop' report || fail "the report does not name the break"
grep -q "one by one, because this writes memory that is not among the item" report || fail "the report does not name the store"
for set in sse2 avx2 avx512; do
    for form in auto lanes; do
        for workers in 1 4; do
            export SPAR_SIMD=$set SPAR_FORM=$form SPAR_WORKERS=$workers
            ./program | cmp - whole
            if ./program fault >output; then fail "no fault"; fi
            cmp output cut-short
        done
    done
done
SPAR_CHECK=1 ./program | cmp - whole
