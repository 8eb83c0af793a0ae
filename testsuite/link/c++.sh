#!/bin/sh
# C++ objects carry summaries too, which follow virtual calls, containers and streams.
. "$SRCDIR/testsuite/lib/script.sh"
cp "$SRCDIR/testsuite/link/parts/objects.cc" "$SRCDIR/testsuite/link/parts/labels/main.c" .
$CC -I"$SPAR_PREFIX/include" -c main.c
$CXX main.o objects.cc -o plain
./plain >expected

$CC -fplugin=spar.so -c main.c
for level in -O0 -O2; do
    $CXX $level -fplugin=spar.so main.o objects.cc -o app
    ./app >actual 2>notices
    cmp actual expected
    [ ! -s notices ] || fail "the program says $(cat notices)"
done

for race in 1:areas_asked 2:stdout 3:history 4:last_name; do
    $CXX -O2 -fplugin=spar.so -DRACE="${race%:*}" -c objects.cc
    # What libstdc++ itself does is known only once it is loaded.
    if $CXX -fplugin=spar.so main.o objects.o -o app 2>messages; then ./app >/dev/null 2>messages; fi
    grep -q "\(race in a stream\|runs in order\).*'${race#*:}'" messages || fail "no word of ${race#*:}: $(cat messages)"
done
