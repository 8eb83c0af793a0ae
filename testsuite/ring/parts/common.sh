# shellcheck shell=sh
. "$SRCDIR/testsuite/lib/script.sh"

# build NAME [FLAGS...]: links parts/NAME.c against libspar, without the plugin.
build() {
    name=$1
    shift
    # shellcheck disable=SC2086
    "$CC" -O2 -g -Wall -Wextra -pthread ${TESTFLAGS:-} -I"$SRCDIR/include" "$SRCDIR/testsuite/ring/parts/$name.c" \
        -o "$name" "$@" -L"$SPAR_PREFIX/lib" -Wl,-rpath,"$SPAR_PREFIX/lib" -lspar
}
