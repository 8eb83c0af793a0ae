#!/bin/sh
# A breakpoint on a line of a loop is hit in its lanes, and SPAR_FORM=written brings the loop's variables back.
# requires: gdb unsanitized
. "$SRCDIR/testsuite/lib/script.sh"
grep -qw avx2 /proc/cpuinfo || unsupported "this processor has no form with lanes"
source=$SRCDIR/testsuite/lanes/parts/loops.c
line=$(grep -n 'float next = ' "$source" | cut -d: -f1)
$CC -O2 -g -fplugin=spar.so "$source" -o program -lm
SPAR_WORKERS=1 gdb -batch -ex "break loops.c:$line" -ex run -ex backtrace ./program >lanes 2>&1
grep -q "^#0 .*escape.*_lanes.*loops.c:$line" lanes || fail "no stop in the lanes: $(cat lanes)"
grep -q '^#.* main ' lanes || fail "the backtrace does not reach main: $(cat lanes)"
SPAR_WORKERS=1 SPAR_FORM=written gdb -batch -ex "break loops.c:$line" -ex run -ex 'print real' ./program >shown 2>&1
grep -q '^.1 = -2$' shown || fail "the variable is not shown: $(cat shown)"
