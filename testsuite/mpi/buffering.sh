#!/bin/sh
# mpirun's terminal does not make stdout write each line, unless the launcher's own output is a terminal.
# requires: mpi
# shellcheck source=testsuite/lib/script.sh
. "$SRCDIR/testsuite/lib/script.sh"

cat >buffer.c <<'END'
#include <stdio.h>
#include <stdio_ext.h>
int main(void) {
    puts("first");
    printf("%zu bytes wait\n", __fpending(stdout));
}
END
$CC -fplugin=spar.so -fspar-backend=mpi buffer.c -o buffer
expect_output "$(./buffer)" on_ranks 2 ./buffer
script -qec "sh '$SRCDIR/testsuite/lib/mpirun.sh' 2 ./buffer" /dev/null >shown </dev/null
grep -q '^0 bytes wait' shown || fail "on a terminal: $(cat shown)"
