#!/bin/sh
# Random stream programs compile without a warning, and print what their plain builds print.
# By hand: streams.sh FIRST-SEED COUNT, in an empty folder, with env.sh sourced.  RANKS=3 builds them for mpi.
set -eu
parts=$(dirname "$0")/parts
first=${1:-1}
end=$((first + ${2:-125}))
per_file=25
: "${CC:=gcc}"
backend=${RANKS:+mpi}
# What the source has allocated for items after a jump is never freed.
export ASAN_OPTIONS=detect_leaks=0

# problem TEXT: reports on the file in hand.
problem() {
    echo "$name.c: $*" >&2
    failures=$((failures + 1))
}

# The seed whose output holds the first difference.
seed_at_fault() {
    line=$(cmp "$name.expected" "$name.out" 2>&1 | sed 's/.* //')
    head -n "$line" "$name.expected" | grep '^seed' | tail -n 1
}

start() {
    if [ -n "$backend" ]; then SPAR_SEND=all "$parts/../../lib/mpirun.sh" "$RANKS" "$1"; else "$1"; fi
}

check_level() {
    if ! $CC -fplugin=spar.so -fspar-backend="${backend:-threads}" -fchecking -Wall -Werror -g "$1" -I"$parts" "$name.c" -o "$name"; then
        problem "refused at $1"
    elif ! start "./$name" >"$name.out" 2>"$name.err" || grep Sanitizer "$name.err"; then
        problem "at $1, $(tail -n 1 "$name.err")"
    elif ! cmp -s "$name.expected" "$name.out"; then
        problem "at $1, the output differs for $(seed_at_fault)"
    fi
}

$CC -std=c11 -O1 -Wall -Wextra -Werror "$parts"/*.c -o generate
failures=0
for seed in $(seq "$first" $per_file $((end - 1))); do
    name=seeds-$seed
    ./generate "$seed" $((end - seed < per_file ? end - seed : per_file)) >"$name.c"
    $CC -w -I"$parts" "$name.c" -o "$name"
    "./$name" >"$name.expected" 2>"$name.err"
    before=$failures
    check_level -O0
    check_level -O2
    [ $failures != $before ] || rm "$name" "$name".*
done
echo "$((end - first)) programs, $failures failed builds"
[ $failures = 0 ]
