#!/bin/sh
# Usage: fuzz.sh [SEED ROUNDS].  Mutated platform files and assumptions, and drivers' descriptions, under sanitizers.
# requires: unsanitized
. "$SRCDIR/testsuite/lib/script.sh"
runtime=$SRCDIR/runtime
toml=$SPAR_PREFIX/lib/libspar-toml.so
[ -e "$toml" ] || unsupported "built without toml++; install libtomlplusplus-dev"

for name in fuzz accelerators; do
    $CC -std=c11 -D_GNU_SOURCE -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -I"$runtime" -I"$SRCDIR/include" \
        "$SRCDIR/testsuite/variant/parts/$name.c" "$runtime"/assumptions/*.c "$runtime/platform/file.c" "$runtime/platform/migration.c" \
        "$runtime/platform/platform.c" "$runtime/platform/accelerators.c" "$toml" -Wl,-rpath,"$SPAR_PREFIX/lib" -o $name
done
./accelerators
./fuzz "${1:-1}" "${2:-60000}"
