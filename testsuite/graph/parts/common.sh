# shellcheck shell=sh
. "$SRCDIR/testsuite/lib/script.sh"
export parts="$SRCDIR/testsuite/graph/parts"

# build BACKEND FLAG_OR_FILE...: writes ./BACKEND.
build() {
    backend=$1
    shift
    $CC -O2 -c "$SRCDIR/testsuite/lib/observe.c"
    $CC -std=gnu11 -g -Wall -Wextra -Wpedantic -Werror -fplugin=spar.so -fspar-backend="$backend" -fchecking -pthread \
        -I"$SRCDIR/testsuite/lib" "$@" observe.o -o "$backend"
}

# passes_everywhere FILE...
passes_everywhere() {
    build serial -O0 "$@"
    env -u OBSERVE_PARALLEL ./serial
    build threads -O2 -flto "$@"
    OBSERVE_PARALLEL=1 ./threads
    build mpi -O2 "$@"
    OBSERVE_PARALLEL=1 on_ranks 3 ./mpi
}
