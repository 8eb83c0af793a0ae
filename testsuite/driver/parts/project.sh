# shellcheck shell=sh
# A small project in the working folder: a library with a stream and a marked loop, a C++ file, and main.
. "$SRCDIR/testsuite/lib/script.sh"
cp "$SRCDIR"/testsuite/driver/parts/project/* .

$CC -I"$SPAR_PREFIX/include" -c main.c tally.c
$CXX -c result.cc
$CXX main.o tally.o result.o -o plain
mkdir support
mv main.o tally.o result.o support
./plain >whole.expected
./plain 40 >exit.expected || [ $? = 3 ]

# check_program FILE: with no environment, it acts as the plain build does, also when a stage exits.
check_program() {
    env -i SPAR_WORKERS=4 SPAR_DEVICE=host "$1" >actual || fail "$1 failed"
    cmp actual whole.expected || fail "$1 printed something else"
    status=0
    env -i SPAR_WORKERS=4 "$1" 40 >actual || status=$?
    [ $status = 3 ] || fail "$1 ended with status $status"
    cmp actual exit.expected || fail "$1 did not exit in item order"
}

# check_parallel FILE: both annotations took effect in this program, library or object.
check_parallel() {
    for symbol in spar_stream_run spar_loop_; do
        nm -u "$1" | grep -q $symbol || fail "$1 does not call $symbol"
    done
}

# check_kernel FILE: it was built for the gpu back end.
check_kernel() { grep -qa '__kernel' "$1" || fail "$1 holds no kernel"; }

# Leaves pkg-config as the only way to SPar.
forget_environment() { unset LIBRARY_PATH COMPILER_PATH SPar_DIR; }

# For a build system, which finds compilers by these names.
unset MAKEFLAGS CFLAGS CXXFLAGS LDFLAGS
