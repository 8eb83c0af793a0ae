#!/bin/sh
# A stream and a marked loop survive a build in steps, and the files that the steps leave are the usual ones.
. "$SRCDIR/testsuite/driver/parts/project.sh"

spar() { $CC -fplugin=spar.so -fspar-backend=gpu -O2 -Wall -Werror "$@"; }
check_build() {
    spar "$@" support/main.o support/result.o -lstdc++ -o app
    check_program ./app
    check_parallel app
    check_kernel app
}

spar -E tally.c -o early.i
grep -q '^#pragma spar stream window(16)' early.i || fail "-E did not expand the clause"
spar -S early.i
check_build early.i
check_build early.s
check_build -x c - -x none <tally.c

mkdir objects
spar -save-temps=obj -c tally.c -o objects/kept.o
expect_output 'kept.cl kept.i kept.o kept.s' sh -c 'ls objects | xargs'
check_build objects/kept.o

spar -MD -MP -c tally.c -o objects/listed.o
for needed in objects/listed.o: tally.h include/spar.h stdio.h; do
    grep -qF $needed objects/listed.d || fail "-MD did not list $needed"
done
spar -MM tally.c | grep -q '^tally.o: tally.c tally.h' || fail "-MM did not list the header"

spar -fsyntax-only tally.c
[ ! -e tally.cl ] || fail "-fsyntax-only wrote kernels"

echo '__attribute__((spar_stage)) int twice(int);' >stages.h
cat >uses.c <<'END'
#include "stages.h"
int sum(int n) {
    int total = 0;
#pragma spar stream
    for (int i = 0; i < n; i++) total += twice(i);
    return total;
}
END
spar stages.h -o stages.h.gch
spar -H -c uses.c 2>headers || fail "$(cat headers)"
grep -q '^! stages.h.gch' headers || fail "the precompiled header was not used"
nm -u uses.o | grep -q spar_stream_run || fail "a precompiled header lost its stage"
