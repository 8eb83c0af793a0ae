# shellcheck shell=sh
. "$SRCDIR/testsuite/lib/script.sh"

# shellcheck disable=SC2034 # for the scripts that source this
tests=$SRCDIR/testsuite/mpi
export OBSERVE_PARALLEL=1 SPAR_SEND=all
"$CC" -O2 -fPIC -c "$SRCDIR/testsuite/lib/observe.c"

# build PROGRAM SOURCES-AND-FLAGS...
build() {
    "$CC" -fplugin=spar.so -fspar-backend=mpi -fchecking -O2 -g -Wall -Werror -pthread -I"$SRCDIR/testsuite/lib" \
        -o "$@" observe.o -lm
}

build_plain() {
    "$CC" -O1 -w -pthread -I"$SPAR_PREFIX/include" -I"$SRCDIR/testsuite/lib" -o "$@" observe.o -lm
}

# The flags for a program that calls MPI.
mpi_flags() { mpicc --showme:compile && mpicc --showme:link; }

# Whether a program of this test's folder is still running.
has_survivor() {
    find /proc/[0-9]*/exe -maxdepth 0 -printf '%l\n' 2>/dev/null | grep -qF "$(pwd -P)/"
}

# dies PATTERN RANKS COMMAND...: the job ends with a failure, says why, and leaves no process behind.
dies() {
    pattern=$1
    shift
    status=0
    on_ranks "$@" >printed 2>errors || status=$?
    cat errors >&2
    case $status in
    0) fail "$* succeeded" ;;
    99) fail "$*: $(grep -m 1 '^not true' errors)" ;;
    124) fail "$* did not end" ;;
    esac
    grep -Eq -e "$pattern" errors printed || fail "$* did not say: $pattern"
    for _ in $(seq 50); do
        has_survivor || return 0
        sleep 0.1
    done
    fail "$* left a process behind"
}
