#!/bin/sh
# Under -flto a kernel calls the functions of other files; where it cannot, the pool does.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"

cp "$SRCDIR"/testsuite/opencl/parts/imports/* .
spar() { "$CC" -fplugin=spar.so -fspar-backend=gpu -fchecking "$@"; }
"$CC" main.c vectors.c weights.c -o plain
expect_failure 'cannot call add_to, .*add -flto' spar -c main.c
for flags in -O0 '-O2 -g'; do
    # shellcheck disable=SC2086 # a list of flags
    spar $flags -flto main.c vectors.c weights.c -o parallel
    expect_output "$(./plain)" env SPAR_DEVICE=cpu SPAR_STATS=1 ./parallel 2>messages
    grep -q 'main.c:12, in main: .* on the device' messages || fail "$(cat messages)"
    grep -q 'cannot call counted, because it would have to use calls, which is global' messages || fail "$(cat messages)"
done
spar -O2 -flto -fPIC -shared vectors.c weights.c -o libvectors.so
spar -O2 -flto main.c ./libvectors.so -o parallel
expect_output "$(./plain)" env SPAR_DEVICE=cpu SPAR_STATS=1 ./parallel 2>messages
grep -q 'main.c:12, in main: .* on the device' messages || fail "$(cat messages)"
spar -c weights.c
spar -O2 -flto main.c vectors.c weights.o -o parallel
expect_output "$(./plain)" env SPAR_DEVICE=cpu ./parallel 2>messages
grep -q 'cannot call weight, because its file was not compiled with -flto' messages || fail "$(cat messages)"
