#!/bin/sh
# An item of more than 2 GiB arrives whole, both ways.
# requires: mpi unsanitized
. "$SRCDIR/testsuite/mpi/parts/common.sh"

[ "$(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo)" -gt 9000000 ] || unsupported "needs 9 GB of free memory"
build huge "$tests/parts/huge.c"
expect_output '1 1' on_ranks 2 ./huge
