# shellcheck shell=sh
. "$SRCDIR/testsuite/lib/script.sh"
cp "$SRCDIR/testsuite/driver/parts/main.c" "$SRCDIR/testsuite/driver/parts/squares.c" .

# check_program FILE [PREFIX]: it is right with no environment, on the libspar of PREFIX (default: the build tree).
check_program() {
    expect_output 338350 env -i "$1"
    env -i ldd "$1" | grep -qF "libspar.so.2 => ${2:-$SPAR_PREFIX}/lib/libspar.so.2" || fail "$1 is not linked with libspar"
}

# pkg_config_build PREFIX FLAG...: builds ./app the way that needs no environment.
pkg_config_build() (
    unset LIBRARY_PATH
    export PKG_CONFIG_PATH="$1/lib/pkgconfig"
    shift
    eval "$CC $(pkg-config --cflags spar) $* main.c squares.c $(pkg-config --libs spar) -o app"
)
