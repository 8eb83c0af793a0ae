#!/bin/sh
# OpenMP's settings size the pool, and taken loops share libgomp's threads with the regions that it keeps.
# requires: unsanitized
set -eu
# shellcheck source=testsuite/lib/script.sh
. "$SRCDIR/testsuite/lib/script.sh"

cat >app.c <<'END'
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include "observe.h"

static double values[1 << 20];

int main(int argc, char **argv) {
    int team = 0;
    if (argc > 1) omp_set_num_threads(atoi(argv[1]));
#pragma omp parallel for
    for (int i = 0; i < 1 << 20; i++) values[i] = i / 3.0;
    int threads = observe_thread_count();
#pragma omp parallel reduction(+ : team)
    team++;
    printf("%d %d %d %g\n", threads, team, observe_thread_count(), values[9]);
}
END
$CC -c "$SRCDIR/testsuite/lib/observe.c"
$CC -O2 -fplugin=spar.so -fspar-openmp -I"$SRCDIR/testsuite/lib" app.c observe.o -o app
unset SPAR_WORKERS
[ "$(OMP_NUM_THREADS=5 SPAR_STATS=1 ./app 2>stats)" = '5 5 5 3' ] || fail "OMP_NUM_THREADS=5 gave $(OMP_NUM_THREADS=5 ./app)"
grep -q 'loop at app.c:11' stats || fail "the loop was not taken: $(cat stats)"
[ "$(OMP_NUM_THREADS=5 ./app 3)" = '3 3 3 3' ] || fail "omp_set_num_threads(3) gave $(./app 3)"
[ "$(OMP_NUM_THREADS=1 ./app)" = '1 1 1 3' ] || fail "OMP_NUM_THREADS=1 started threads"

# The trials must not add to the compiler's own output, nor hide an error.
echo 'int broken(void) { return missing; }' >>app.c
$CC -fplugin=spar.so -fspar-openmp -I"$SRCDIR/testsuite/lib" -c app.c 2>errors && fail "a broken file compiled"
[ "$(grep -c error: errors)" = 1 ] || fail "not one error: $(cat errors)"
