#!/bin/sh
# C++ files take the same flags as the C files beside them, and come out as they would without the plugin.
. "$SRCDIR/testsuite/driver/parts/project.sh"

# shellcheck disable=SC2086 # lists of flags
for flags in '-O0 -g' '-O2 -g -flto -fspar-backend=gpu -fspar-report'; do
    $CC -fplugin=spar.so -Wall -Werror $flags -c main.c tally.c
    $CXX -fplugin=spar.so -Wall -Werror $flags -c result.cc
    $CXX -fplugin=spar.so -Wall -Werror $flags main.o tally.o result.o -o app
    check_program ./app
    check_parallel app
done

$CXX -O2 -c result.cc -o without.o
$CXX -O2 -c result.cc -fplugin=spar.so -o with.o
same_but_summaries without.o with.o
