#!/bin/sh
# A shared library may change after the link, so it is judged when the loop first runs.  A race then makes the loop run
# in order, and one line says why.
. "$SRCDIR/testsuite/lib/script.sh"
cp "$SRCDIR"/testsuite/link/parts/loaded/* .
library() { $CC -O2 -fplugin=spar.so -fPIC -shared "$@" numbers.c -o libnumbers.so; }
program() { $CC -O2 -fplugin=spar.so -I"$SRCDIR/testsuite/lib" "$@" main.c observe.o -L. -lnumbers -Wl,-rpath,"$PWD"; }

$CC -c "$SRCDIR/testsuite/lib/observe.c"
library
program -o parallel
program -o serial -fspar-backend=serial

./serial >expected
./parallel overlapping >actual 2>notices
cmp actual expected
[ ! -s notices ] || fail "a library with no state caused: $(cat notices)"

library -DKEEPS_STATE -s
./serial >expected 2>/dev/null
./parallel >actual 2>notices
cmp actual expected
for what in stream loop 'graph draws'; do
    [ "$(grep -c "^spar: main.c:[0-9]*: the $what runs in order, because of 'next_number'.*'seed' at numbers.c:6" notices)" = 1 ] ||
        fail "not one line for the $what: $(cat notices)"
done
