#!/bin/sh
# The manual's program gives every walk in order.
# requires: mpi
. "$SRCDIR/testsuite/lib/script.sh"

code_block docs/graphs.md '/* collatz.c */' >collatz.c
seq 27 | awk '{ steps = 0; for (n = $1; n > 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2; print $1 ": " steps }' >expected
$CC -O2 -Wall -Wextra -Werror -fplugin=spar.so -fspar-backend=mpi collatz.c -o collatz
./collatz | cmp - expected || fail "on threads it differs"
on_ranks 3 ./collatz | cmp - expected || fail "on ranks it differs"
