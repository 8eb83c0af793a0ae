#!/bin/sh
# env.sh may be sourced twice, keeps what was set, and changes nothing for a build without the plugin.
. "$SRCDIR/testsuite/lib/script.sh"

env_sh=$SPAR_PREFIX/share/spar/env.sh
# shellcheck disable=SC2016 # the inner shell expands these
sourced() { env -i PATH="$PATH" "$@" sh -euc '. "$0"; . "$0"; printenv LIBRARY_PATH' "$env_sh"; }
expect_output "$SPAR_PREFIX/lib/spar" sourced
expect_output "$SPAR_PREFIX/lib/spar:/earlier" sourced LIBRARY_PATH=/earlier

echo 'int puts(const char *); int main(void) { return puts("plain") < 0; }' >plain.c
$CC -O2 plain.c -o with-env
(unset LIBRARY_PATH && $CC -O2 plain.c -o without-env)
cmp with-env without-env
