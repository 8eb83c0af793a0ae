#!/bin/sh
# ccache caches annotated files, and never confuses two back ends, two clauses or two builds of SPar.
# requires: ccache make pkg-config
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

# Another copy of SPar misses in each of ccache's modes, and so does that copy once it is rebuilt.
make -s -C "$SPAR_PREFIX" -o all -o Makefile prefix="$PWD/copy" install
sleep 1 # ccache's direct mode passes over files that are newer than that
(
    # shellcheck source=/dev/null
    . copy/share/spar/env.sh
    if [ -d copy/lib/spar/bin ]; then CC=${CC##*/}; fi
    in_each_mode() {
        compiles "$1" -fplugin=spar.so
        (export CCACHE_NODIRECT=1 && compiles "$1" -fplugin=spar.so -Os)
        (export CCACHE_DEPEND=1 && compiles "$1" -fplugin=spar.so -MMD)
    }
    in_each_mode miss
    in_each_mode hit
    compiles hit -fplugin=spar.so
    grep -qx direct_cache_hit outcome || fail "the plugin turns off ccache's direct mode"
    echo >>copy/lib/spar/spar-passes.so
    in_each_mode miss
)

forget_environment
for expected in miss hit; do eval "compiles $expected $(pkg-config --cflags spar)"; done
