#!/bin/sh
# Random marked loops give the plain build's results, bit for bit, on a device and on the pool.
# By hand: loops.sh FIRST-SEED COUNT, in an empty folder, with env.sh sourced.  SPAR_DEVICE picks the device; KEEP=1
# keeps each program, and what it must print, to run elsewhere.
# requires: opencl
set -eu
parts=$(dirname "$0")/loop-parts
first=${1:-1}
end=$((first + ${2:-40}))
per_file=10
: "${CC:=gcc}" "${SPAR_DEVICE:=cpu}"

problem() {
    echo "$name.c at $level: $*" >&2
    failures=$((failures + 1))
}

check_on() {
    if ! SPAR_DEVICE=$1 "./$name" >"$name.out" 2>"$name.err" || [ -s "$name.err" ]; then
        problem "on $1, $(tail -n 1 "$name.err")"
    elif ! cmp -s "$name.expected" "$name.out"; then
        problem "on $1, these differ: $(diff "$name.expected" "$name.out" | sed -n 's/^< \(.*\):.*/\1/p' | xargs)"
    fi
}

$CC -std=c11 -O1 -Wall -Wextra -Werror "$parts/generate.c" -o generate
failures=0
for seed in $(seq "$first" $per_file $((end - 1))); do
    name=seeds-$seed
    level=-O$((seed / per_file % 2 * 2))
    ./generate "$seed" $((end - seed < per_file ? end - seed : per_file)) >"$name.c"
    $CC -w -ffp-contract=off -I"$parts" "$name.c" -o "$name" -lm
    "./$name" >"$name.expected"
    before=$failures
    if $CC -fplugin=spar.so -fspar-backend=gpu -fchecking -w -ffp-contract=off $level -I"$parts" "$name.c" -o "$name" -lm; then
        check_on host
        [ "$SPAR_DEVICE" = host ] || check_on "$SPAR_DEVICE"
    else
        problem refused
    fi
    [ $failures != $before ] || [ -n "${KEEP-}" ] || rm "$name" "$name".*
done
echo "$((end - first)) loops, $failures failures"
[ $failures = 0 ]
