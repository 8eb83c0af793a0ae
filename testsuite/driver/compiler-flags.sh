#!/bin/sh
# A file with a stream and a marked loop builds without a warning, and acts the same, under the flags of real projects.
# requires: unsanitized
. "$SRCDIR/testsuite/driver/parts/project.sh"
strict='-Wall -Wextra -Wpedantic -Wshadow -Wundef -Wmissing-prototypes -Wredundant-decls -Wnull-dereference -Werror'

# shellcheck disable=SC2086 # lists of flags
while read -r flags; do
    for backend in threads gpu; do
        echo "$flags, for $backend"
        $CC -fplugin=spar.so -fspar-backend=$backend -fchecking $strict $flags -c tally.c main.c
        $CXX -fplugin=spar.so -Werror $flags -w tally.o main.o support/result.o -o app
        check_program ./app
        check_parallel app
    done
    check_kernel app
done <<'END'
-O0
-O1
-O2
-O3
-Os
-Og -g3
-O2 -g -fcompare-debug
-O2 -g -gsplit-dwarf
-O0 -g -flto
-O2 -g -flto
-O3 -g -flto=2 -ffat-lto-objects -flto-partition=max
-O2 -fPIC -fvisibility=hidden
-O2 -fno-pie -no-pie
-O0 -fopenmp
-O2 -g -fopenmp
-O2 -D_FORTIFY_SOURCE=2 -fstack-protector-strong -fstack-clash-protection -Wformat=2
-O2 -g -fexceptions -fno-omit-frame-pointer -fno-plt
-O2 -ffunction-sections -fdata-sections -Wl,--gc-sections
-O2 -fno-builtin -fno-strict-aliasing -fwrapv -pipe
-O1 -fsanitize=undefined -fno-sanitize-recover=all
-O0 --coverage
-O2 -std=c89
-O2 -std=gnu89
-O2 -std=c99
-O2 -std=c11
-O2 -std=c17
-O2 -std=c2x
END
