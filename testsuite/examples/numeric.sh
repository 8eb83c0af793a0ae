#!/bin/sh
# Each numeric example prints what its plain build prints, on the pool and on a device, at awkward sizes too.
# requires: opencl
. "$SRCDIR/testsuite/lib/script.sh"

# check EXAMPLE ARGUMENTS...
check() {
    name=$1
    shift
    build="$CC -std=c11 -O2 -Wall -Wextra -Werror -ffp-contract=off"
    $build -w -I"$SRCDIR/examples" -I"$SRCDIR/include" "$SRCDIR/examples/$name"/*.c -o plain -lm
    $build -fplugin=spar.so -fspar-backend=gpu -fchecking -I"$SRCDIR/examples" "$SRCDIR/examples/$name"/*.c -o parallel -lm
    for arguments in "$@"; do
        for device in host cpu; do
            # shellcheck disable=SC2086
            expect_output "$(./plain $arguments)" env SPAR_DEVICE=$device ./parallel $arguments 2>messages
            [ ! -s messages ] || fail "$name $arguments said: $(cat messages)"
        done
    done
    ./parallel --help | grep -q '^usage: ' || fail "$name has no help"
    expect_failure "'0' is not a count" ./parallel 0
    expect_failure 'too many arguments' ./parallel 1 1 1 1
}

check vector-add '1 1' '1000003 3'
check matrix-product 1 101 '1 --tiles' '101 --tiles'
[ "$(./plain 101)" = "$(./plain 101 --tiles)" ] || fail "tiles change the product"
expect_failure 'the limit is 32768' ./parallel 40000
check cholesky 1 150
check jacobi 2 '3 1' '131 20'
check dot-product '1 1' '100003 30'
./parallel 100003 30 | grep -qx 'delay 10' || fail "the delay was not found"
check sparse '1 1' '5003 5'
check lattice-boltzmann '1 1 1' '67 33 20'
