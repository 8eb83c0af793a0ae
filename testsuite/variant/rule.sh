#!/bin/sh
# Usage: rule.sh [SEED].  Random variants on random platforms are chosen as a brute-force statement of the rule says.
# requires: python3
. "$SRCDIR/testsuite/variant/parts/common.sh"
[ "$(uname -m)" = x86_64 ] || unsupported "needs x86-64"

python3 "$parts/rule.py" "${1:-1}" "$SRCDIR/runtime/assumptions/words.def"
LC_ALL=C $CC -O1 -fplugin=spar.so rule.c -o rule 2>warnings
sed -n "s/.*the variant '\([a-z0-9_]*\)' can never be chosen.*/\1/p" warnings | sort | diff never -
for platform in platform-*.toml; do
    SPAR_PLATFORM=$platform ./rule | diff "${platform%.toml}.expected" -
done
