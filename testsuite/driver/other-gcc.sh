#!/bin/sh
# In a GCC that it was not built for, the plugin says what differs and how to rebuild.
. "$SRCDIR/testsuite/driver/parts/common.sh"

ours=$($CC -dumpfullversion) tried=false
for other in gcc-11 gcc-12 gcc-13 gcc-14 gcc-15 gcc-16; do
    theirs=$($other -dumpfullversion 2>/dev/null) || continue
    [ "$theirs" != "$ours" ] || continue
    expect_failure "built for GCC version '$ours', but this compiler has version '$theirs'.*configure CC=$other " \
        $other -specs="$SPAR_PREFIX/share/spar/spar.specs" -fplugin=spar.so -c squares.c
    tried=true
done
$tried || unsupported "needs a second GCC, such as gcc-11"

cp "$SPAR_PREFIX/lib/spar/spar.so" .
expect_failure 'cannot load SPar: .*spar-passes.so.*make install' "$CC" -fplugin=./spar.so -c squares.c
