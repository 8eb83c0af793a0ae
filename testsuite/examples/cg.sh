#!/bin/sh
# Every variant of the conjugate gradient example solves its system, and a bad matrix is refused by its line.
# requires: opencl
# shellcheck source=testsuite/examples/common.inc
. "$SRCDIR/testsuite/examples/common.inc"
build bin/cg-plain bin/cg-threads bin/cg-gpu
export SPAR_DEVICE=cpu

banner='%%MatrixMarket matrix coordinate real'
printf '%b' "\0357\0273\0277$banner Symmetric\r\n% a chain\r\n\r\n3 3 5\r\n1 1 2\r\n2 1 -1\r\n2 2 2\r\n3 2 -1e0\r\n 3\t3 2" >chain.mtx

# solves START COMMAND...
solves() {
    start=$1
    shift
    "$@" 2>said | grep -Eq "^$start iterations, largest error (0e\+00|[1-9]e-(0[89]|[1-9][0-9]))$" || fail "$* is wrong"
}
solves '3 rows, 7 entries: 3' bin/cg-plain chain.mtx

# forces VARIANT PLATFORM
forces() {
    printf '%b' "$2" >Platform.toml
    for program in bin/cg-threads bin/cg-gpu; do
        solves '3 rows, 7 entries: 3' $program chain.mtx
        solves '4913 rows, 117649 entries: [0-9]+' env SPAR_STATS=1 $program -s 17
        grep -q ": $1 won" said || fail "$1 did not run"
    done
}
forces 'the fallback' 'acc_count = 0\ncpu_core_count = 1\ncpu_simd = "sse2"'
if grep -qw avx2 /proc/cpuinfo; then forces multiply_avx2 'acc_count = 0\ncpu_core_count = 1'; fi
forces multiply_on_cores 'acc_count = 0\ncpu_core_count = 16'
forces multiply_on_gpu 'acc_type = "gpu"\ncpu_core_count = 1'
grep -Eq 'to the device: [0-9.]+ MB' said || fail "nothing went to the device"
[ "$(sed -n 's/.*to the device: \([0-9]*\).*/\1/p' said)" -lt 10 ] || fail "the matrix did not stay on the device"

# refuses_matrix MESSAGE TEXT
refuses_matrix() {
    printf '%b' "$2" >bad.mtx
    refuses "$1" bin/cg-threads bad.mtx
}
refuses_matrix 'bad.mtx:1: a Matrix Market file must start' ''
refuses_matrix 'bad.mtx:2: the matrix must be square' "$banner general\n2 3 2\n"
refuses_matrix 'bad.mtx:3: the entry lies outside' "$banner general\n1 1 1\n0 1 1\n"
refuses_matrix 'bad.mtx:3: an entry must be' "$banner general\n1 1 1\n1 1 1,5\n"
refuses_matrix 'ends before its last entry' "$banner general\n2 2 2\n1 1 1\n"
refuses_matrix 'too short for so many' "$banner general\n9 9 999999999\n1 1 1\n"
refuses_matrix 'not symmetric' "$banner general\n2 2 3\n1 1 2\n2 2 2\n1 2 1\n"
refuses_matrix 'not positive definite' "$banner general\n1 1 1\n1 1 -1\n"
refuses 'allow more with -i' bin/cg-threads -s 9 -i 2
bin/cg-threads --help | grep -q '^Usage:'
