#!/bin/sh
# The report shows where a stream with no marks is cut, and what is copied.  None runs in order.
. "$SRCDIR/testsuite/lib/script.sh"
$CC -O2 -fplugin=spar.so -fspar-report "$SRCDIR/testsuite/stream/no-marks.c" -o app 2>report
streams=$(grep -c 'note: stream of' report)
[ "$streams" = 7 ] || fail "$streams streams are reported"
[ "$(grep -c 'note: part [0-9]*, .*: replicated' report)" -ge 8 ] || fail "too few parts are replicated: $(cat report)"
grep -q 'from here, part 2' report || fail "the cut is not shown"
grep -q "the source copies .line. for each item" report || fail "the copy is not shown"
grep -q "each item fills its own .text." report || fail "the private buffer is not shown"
grep -q "stays in order, since .total. carries" report || fail "the serial work is not explained"
./app >/dev/null 2>notices
[ ! -s notices ] || fail "the program says $(cat notices)"
