#!/bin/sh
# A function from an object that was built without the plugin may do all that its prototype allows, and no more.
. "$SRCDIR/testsuite/lib/script.sh"
cp "$SRCDIR"/testsuite/link/parts/plain-* .
$CC -O2 -c plain-library.c
$CC -I"$SPAR_PREFIX/include" plain-user.c plain-library.o -o plain
./plain >expected

$CC -O2 -fplugin=spar.so plain-user.c plain-library.o -o app
./app >actual 2>notices
cmp actual expected
[ ! -s notices ] || fail "the program says $(cat notices)"

if $CC -O2 -fplugin=spar.so -DRACES plain-user.c plain-library.o -o app 2>errors; then fail "the link succeeded"; fi
[ "$(grep -c ': error: ' errors)" = 2 ] || fail "not two errors: $(cat errors)"
grep -q "error: .* writes 'words' here, for all that the prototype of 'peek_word' says" errors || fail "$(cat errors)"
grep -q "error: .* writes 'out' here, for all that the prototype of 'pump' says" errors || fail "$(cat errors)"
