#!/bin/sh
# The patch that GCC makes from our fix-it hint leads to a program with the sequential output.
# requires: patch
set -eu
# shellcheck source=testsuite/lib/script.sh
. "$SRCDIR/testsuite/lib/script.sh"

cp "$SRCDIR/testsuite/checks/parts/total.c" lines.c
seq 5000 >input
$CC lines.c -o plain 2>/dev/null
if $CC -fplugin=spar.so -fdiagnostics-generate-patch lines.c -o parallel 2>messages; then
    fail "the race was accepted"
fi
sed -n '/^--- /,$p' messages | patch lines.c
grep -q 'spar stream workers(3) reduce(+: total)$' lines.c || fail "the hint did not add the clause"
$CC -fplugin=spar.so lines.c -o parallel
./plain <input >expected
./parallel <input | cmp - expected || fail "the mended program has another output"
