#!/bin/sh
# The Makefile in docs/building.md works, follows headers, and an existing one needs only variables.
# requires: make pkg-config
. "$SRCDIR/testsuite/driver/parts/project.sh"

code_block docs/building.md '# Makefile' >Makefile
(forget_environment && make)
check_program ./app
check_parallel app
check_kernel app
make -q || fail "make would build again"
touch -d '1 minute' tally.h
if make -q tally.o; then fail "the dependency on tally.h was lost"; fi

mkdir unaware
cp ./*.c ./*.cc ./*.h unaware
printf 'main: main.o tally.o result.o\nLDLIBS = -lstdc++\n' >unaware/Makefile
make -C unaware CC="$CC -fplugin=spar.so"
check_program unaware/main
check_parallel unaware/main
