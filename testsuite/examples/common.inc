# shellcheck shell=sh
# Helpers for the tests of the examples.
. "$SRCDIR/testsuite/lib/script.sh"

need_header() {
    printf '#include <stdio.h>\n#include <%s>\n' "$1" | $CC -E -x c - >/dev/null 2>&1 ||
        unsupported "$1 is missing; install the packages in examples/packages.txt"
}

has_mpi() { [ -e "$SPAR_PREFIX/lib/libspar-mpi.so" ] && command -v mpirun >/dev/null; }

# build TARGET...
build() {
    MAKEFLAGS='' make -s -f "$SRCDIR/examples/Makefile" "$@"
}

# variants BACKEND...: the plain build and those, and each under MPI too if that is there.
variants() {
    echo plain "$@"
    if has_mpi; then echo "$@" | sed 's/threads/mpi/; s/gpu/mpi-gpu/'; fi
}

# run EXAMPLE VARIANT ARGUMENT...: builds it, and runs it as the variant needs.
run() {
    program=bin/$1-$2
    build "$program" >&2
    case $2 in
    mpi*) shift 2 && on_ranks 3 env SPAR_SEND=all "$program" "$@" ;;
    *) shift 2 && "$program" "$@" ;;
    esac
}

# refuses MESSAGE COMMAND...: the command ends with status 1 and says why.
refuses() {
    message=$1
    shift
    status=0
    LC_ALL=C "$@" >refused.out 2>refused.err || status=$?
    [ "$status" -eq 1 ] || fail "$* ended with status $status"
    grep -qF -e "$message" refused.err || fail "$* did not say '$message', but: $(cat refused.err)"
}

# absent FILE
absent() {
    [ ! -e "$1" ] || fail "$1 was left behind"
}
