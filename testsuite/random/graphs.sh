#!/bin/sh
# Random types and object graphs go to another rank and back as if they had stayed, and nothing leaks on any rank.
# By hand: graphs.sh FIRST-SEED COUNT, in an empty folder, with env.sh sourced.
# requires: mpi unsanitized
: "${CC:=gcc}" "${SRCDIR:=$(dirname "$0")/../..}"
. "$SRCDIR/testsuite/lib/script.sh"
here=$SRCDIR/testsuite/random
first=${1:-1}
end=$((first + ${2:-40}))
per_file=20
export OBSERVE_PARALLEL=1 SPAR_SEND=all

# problem TEXT: reports on the file in hand.
problem() {
    echo "$name.c: $*" >&2
    failures=$((failures + 1))
}

compile() { $CC -I"$here/graph-parts" -I"$SRCDIR/include" -I"$SRCDIR/testsuite/lib" "$name.c" "$@"; }

check() {
    compile -DLIBRARY -g "$@" -O0 -c
    if ! compile -fplugin=spar.so -fspar-backend=mpi -fchecking -Wall -Werror -g "$@" "$name.o" observe.o -o "$name"; then
        problem "refused with $*"
    elif ! on_ranks 3 "./$name" >"$name.out" 2>"$name.err" || grep -q Sanitizer "$name.err"; then
        cat "$name.err" >&2
        problem "with $*, $(grep -Em 1 '^(spar|not true|SUMMARY):' "$name.err")"
    elif ! cmp -s "$name.expected" "$name.out"; then
        problem "with $*, the output differs for $(diff "$name.expected" "$name.out" | grep -om 1 'seed [0-9]*')"
    fi
}

# What hides OpenMPI's leaks does not hide a stage's.
check_the_checker() {
    on_ranks 2 env LEAK=1 "./$name" >leak.out 2>leak.err || true
    grep -q 'in begin_stage' leak.err || problem "a deliberate leak on rank 1 was not found"
}

$CC -std=c11 -O1 -Wall -Wextra -Werror "$here/graph-parts/generate.c" "$here/parts/choices.c" "$here/parts/text.c" \
    -o generate
$CC -O2 -fPIC -c "$SRCDIR/testsuite/lib/observe.c"
failures=0
for seed in $(seq "$first" $per_file $((end - 1))); do
    name=seeds-$seed
    ./generate "$seed" $((end - seed < per_file ? end - seed : per_file)) >"$name.c"
    compile -w observe.o -o "$name"
    "./$name" >"$name.expected"
    before=$failures
    check -O2
    check -O0 -fsanitize=address
    if [ "$seed" = "$first" ] && [ $failures = 0 ]; then check_the_checker; fi
    [ $failures != $before ] || rm "$name" "$name".*
done
echo "$((end - first)) programs, $failures failed builds"
[ $failures = 0 ]
