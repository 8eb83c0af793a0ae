#!/bin/sh
# A clause whose value is wrong at run time ends the program with a line that names the stream and the clause.
# shellcheck source=testsuite/lib/script.sh
. "$SRCDIR/testsuite/lib/script.sh"

$CC -O2 -fplugin=spar.so "$SRCDIR/testsuite/stream/parts/sizes.c" -o sizes
expect_output 4950 ./sizes 0 1 1 1
expect_output 4950 ./sizes 3 9223372036854775807 1000 1
place='^spar: .*sizes.c:12: .*'
expect_failure "${place}workers" ./sizes -1 4 1 1
expect_failure "${place}workers" ./sizes 1000000 4 1 1
expect_failure "${place}window" ./sizes 2 0 1 1
expect_failure "${place}window" ./sizes 2 -3 1 1
expect_failure "${place}private" ./sizes 2 4 -1 1
expect_failure "${place}private" ./sizes 2 4 4611686018427387904 1
expect_failure "${place}reduce" ./sizes 2 4 1 -1
