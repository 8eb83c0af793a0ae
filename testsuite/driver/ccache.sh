#!/bin/sh
# ccache caches annotated files, and never confuses two back ends, two clauses or two builds of SPar.
# requires: ccache pkg-config
. "$SRCDIR/testsuite/driver/parts/project.sh"
unset CCACHE_DISABLE # DejaGnu sets it
export CCACHE_DIR="$PWD/cache" CCACHE_STATSLOG="$PWD/outcome"
touch -d '1 minute ago' ./*.[ch]

# compiles hit|miss FLAG...: builds tally.o, which must be what the compiler alone would write.
compiles() {
    outcome=$1
    shift
    rm -f outcome tally.o
    # shellcheck disable=SC2086 # it may hold flags
    ccache $CC -O2 "$@" -c tally.c
    if grep -q cache_hit outcome; then got=hit; elif grep -qx cache_miss outcome; then got=miss; else got=$(cat outcome); fi
    [ "$got" = "$outcome" ] || fail "$*: $got, not a $outcome"
    $CC -O2 "$@" -c tally.c -o direct.o
    cmp tally.o direct.o
}

for expected in miss hit; do
    compiles $expected -fplugin=spar.so
    compiles $expected -fplugin=spar.so -DWINDOW=8
    compiles $expected -fplugin=spar.so -fspar-backend=serial
    compiles $expected -fplugin=spar.so -fspar-backend=gpu
done
$CXX -fplugin=spar.so tally.o support/main.o support/result.o -o app
check_program ./app
check_parallel app
check_kernel app

cp "$SPAR_PREFIX/lib/spar/spar-passes.so" .
export CCACHE_EXTRAFILES="$PWD/spar-passes.so"
compiles miss -fplugin=spar.so
compiles hit -fplugin=spar.so
echo >>spar-passes.so
compiles miss -fplugin=spar.so

forget_environment
for expected in miss hit; do eval "compiles $expected $(pkg-config --cflags spar)"; done
