#!/bin/sh
# With env.sh sourced, -fplugin=spar.so is all that any way of calling the driver needs.
. "$SRCDIR/testsuite/driver/parts/common.sh"

$CC -fplugin=spar.so -fspar-backend=gpu main.c squares.c -o one-step
check_program ./one-step

$CC -fplugin=spar.so -fspar-backend=threads -Wall -Werror -c main.c squares.c
$CC -fplugin=spar.so main.o squares.o -o two-steps
check_program ./two-steps

$CC -fspar-backend=threads -O2 -flto -fplugin=spar.so main.c squares.c -o lto
check_program ./lto

$CC -fplugin=spar.so -fPIC -shared squares.c -o libsquares.so
$CC -fplugin=spar.so main.c -L. -lsquares -Wl,-rpath,"$PWD" -o shared
check_program ./shared

$CC -fplugin=spar.so -E main.c -o main.i
$CC -fplugin=spar.so -E squares.c -o squares.i
$CC -fplugin=spar.so -S main.i squares.i
$CC -fplugin=spar.so main.s squares.s -o by-hand
check_program ./by-hand

$CC -fplugin=spar.so -r main.o squares.o -o partial.o
$CC -fplugin=spar.so partial.o -o partial
check_program ./partial

readelf -d two-steps | grep NEEDED | grep -m1 -E 'libspar-libc|libc\.' | grep -q libspar || fail "libc comes before libspar"
