#!/bin/sh
# The -fspar- flags reach the plugin, and mistakes in them are errors.
# requires: unsanitized
. "$SRCDIR/testsuite/driver/parts/common.sh"

$CC -fplugin=spar.so -fspar-report -c squares.c 2>report
grep -q 'note: .*square' report || fail "-fspar-report said nothing about the stage"

$CC -fplugin=spar.so -fspar-backend=threads -fspar-backend=serial -c squares.c
if nm -u squares.o | grep -q spar_; then fail "the last -fspar-backend did not win"; fi

$CC -fplugin=spar.so -fplugin-arg-spar-backend=serial -c squares.c

expect_failure 'fspar-speed' "$CC" -fplugin=spar.so -fspar-speed -c squares.c
expect_failure 'reports' "$CC" -fplugin=spar.so -fspar-reports -c squares.c
expect_failure 'abacus,gpu' "$CC" -fplugin=spar.so -fspar-backend=abacus,gpu -c squares.c
expect_failure 'fplugin=spar.so' "$CC" -fspar-backend=gpu -c squares.c
expect_failure 'without -static' "$CC" -fplugin=spar.so -static main.c squares.c
