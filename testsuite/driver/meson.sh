#!/bin/sh
# The Meson project in docs/building.md works with either kind of library, and after it is installed.
# requires: meson ninja pkg-config
. "$SRCDIR/testsuite/driver/parts/project.sh"
forget_environment

code_block docs/building.md '# meson.build' >meson.build
meson setup shared
meson compile -C shared
check_program shared/app
check_parallel shared/libtally.so
check_kernel shared/libtally.so

meson setup static --default-library=static --buildtype=release -Db_lto=true --prefix="$PWD/installed"
meson install -C static
check_program installed/bin/app
check_parallel installed/bin/app

# The link step goes through SPar's specs too.
ninja -C shared -t commands app | tail -n 1 | grep -q -e '-specs=.*spar.specs.* -fplugin=spar.so' ||
    fail "Meson links without the plugin"
