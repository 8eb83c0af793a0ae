#!/bin/sh
# The link finds a race in another file, and accepts its safe twin, however the program is put together.
# requires: ccache cmake meson ninja pkg-config ld.gold
. "$SRCDIR/testsuite/lib/script.sh"
cp "$SRCDIR"/testsuite/link/parts/labels/* .
unset MAKEFLAGS CFLAGS CXXFLAGS LDFLAGS CCACHE_DISABLE
export CCACHE_DIR="$PWD/cache"
touch -d '1 minute ago' ./*.c
$CC -I"$SPAR_PREFIX/include" main.c label.c -o plain
./plain >expected

race="label.c:$(grep -n 'snprintf' label.c | cut -d: -f1): error: race in a stream"

# judges COMMAND...: it builds ./app with the flags in $DEFINES.
judges() {
    rm -f app
    DEFINES=-DSHARES_BUFFER expect_failure "$race" "$@"
    [ ! -e app ] || fail "$* left the program behind"
    DEFINES='' "$@"
    ./app >actual 2>notices
    cmp actual expected
    [ ! -s notices ] || fail "$* built a program that says $(cat notices)"
}

# shellcheck disable=SC2086 # lists of flags
from_objects() {
    $CC -fplugin=spar.so $DEFINES "$@" -c main.c label.c
    $CC -fplugin=spar.so "$@" main.o label.o -o app
}

# shellcheck disable=SC2086
from_archive() {
    $CC -fplugin=spar.so $DEFINES "$@" -c main.c label.c
    rm -f liblabel.a
    gcc-ar rcs liblabel.a label.o
    $CC -fplugin=spar.so "$@" main.o -L. -llabel -o app
}

# shellcheck disable=SC2086
from_partial_link() {
    $CC -fplugin=spar.so $DEFINES -c main.c label.c
    $CC -r main.o label.o -o both.o
    $CC -fplugin=spar.so both.o -o app
}

# shellcheck disable=SC2086
from_ccache() {
    for source in main.c label.c main.c label.c; do ccache $CC -fplugin=spar.so $DEFINES -c $source; done
    ccache $CC -fplugin=spar.so main.o label.o -o app
}

from_cmake() {
    cmake -S . -B by-cmake -DCMAKE_C_FLAGS="$DEFINES"
    cmake --build by-cmake >&2 && cp by-cmake/app .
}

from_meson() {
    rm -rf by-meson
    meson setup by-meson -Dc_args="$DEFINES"
    meson compile -C by-meson >&2 && cp by-meson/app .
}

judges from_objects -O0
judges from_objects -O2 -s -no-pie
judges from_objects -O2 -ffunction-sections -fdata-sections -Wl,--gc-sections
judges from_objects -O2 -ffunction-sections -fuse-ld=gold -Wl,--gc-sections,--icf=all
judges from_objects -O2 -flto
judges from_objects -O2 -flto -flto-partition=max -fuse-ld=gold
judges from_objects -O2 -fspar-backend=gpu
judges from_archive -O2
judges from_archive -O2 -flto
judges from_partial_link
judges from_ccache
judges from_cmake
judges from_meson
