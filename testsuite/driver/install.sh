#!/bin/sh
# A staged install works once it is moved to its prefix, even one with a space, and uninstall removes all of it.
# requires: pkg-config
. "$SRCDIR/testsuite/driver/parts/common.sh"

prefix="$PWD/my prefix"
# -o all: other tests are using the build tree, so it must not be rebuilt.
make_target() { make -s -C "$SPAR_PREFIX" -o all -o Makefile prefix="$prefix" "$@"; }

make_target install DESTDIR="$PWD/stage"
[ ! -e "$prefix" ] || fail "install wrote outside DESTDIR"
mv "stage$prefix" "$prefix"
if grep -rIF "$PWD/stage" "$prefix"; then fail "an installed file names DESTDIR"; fi

(
    # shellcheck source=/dev/null
    . "$prefix/share/spar/env.sh"
    compiler=$CC
    if [ -d "$prefix/lib/spar/bin" ]; then compiler=${CC##*/}; fi
    $compiler -fplugin=spar.so -fspar-backend=threads -H main.c squares.c -o stock 2>headers
)
grep -qF "$prefix/include/spar.h" headers || fail "spar.h did not come from the install"
check_program ./stock "$prefix"

pkg_config_build "$prefix" -fspar-backend=threads
check_program ./app "$prefix"

make_target uninstall
expect_output '' find "$prefix" ! -type d
